package equip

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"ralph/gitops"
)

// dependencyNames are the folders that package managers fill.
var dependencyNames = []string{
	"node_modules", "bower_components", "jspm_packages", ".pnpm-store", ".yarn",
	"vendor", "Pods", "site-packages", "__pypackages__", ".terraform",
}

// isDependencyFolder knows a Python or conda environment by its contents, since it may have any name.
func isDependencyFolder(name string, entries []fs.DirEntry) bool {
	return slices.Contains(dependencyNames, name) || hasEntry(entries, "pyvenv.cfg", "conda-meta")
}

// installRecords are the files that a package manager rewrites or removes when it changes what is installed.
var installRecords = []string{
	".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml", "install-state.gz",
	"RECORD", "modules.txt", "installed.json", "Manifest.lock",
}

// installMarks are the files and folders that a package manager adds to a dependency folder, and a person would not.
var installMarks = slices.Concat(installRecords, []string{"pyvenv.cfg", "conda-meta", ".bin", "specifications", "providers"})

// buildFolders are the folders in which a build keeps its work, each with the names or extensions of the manifests that it lies beside.
var buildFolders = map[string][]string{
	"target":     {"pom.xml", "Cargo.toml", "build.sbt"},
	"build":      {"build.gradle", "build.gradle.kts", "pubspec.yaml"},
	"_build":     {"mix.exs", "dune-project"},
	"deps":       {"mix.exs"},
	".build":     {"Package.swift"},
	".dart_tool": {"pubspec.yaml"},
	"bin":        {".csproj", ".fsproj"},
	"obj":        {".csproj", ".fsproj"},
}

// keptByTool matches object files, and what a package manager writes beside or inside its folder: lock files, Yarn's map, generated clients.
var keptByTool = regexp.MustCompile(`\.(o|lock|egg-info)$|-lock\.(json|yaml)$|(^|/)(\.pnp\.[^/]+|\.bundle)$|(^|/)node_modules/\.(prisma|astro|nitro)$`)

// isKeptByTool reports whether a tool keeps a path in step with the sources by itself. TypeScript's record of a build is
// not among those: without the output that it describes, it would keep that from being built.
func isKeptByTool(name string) bool {
	return keptByTool.MatchString(name) || isCache(name) && !strings.HasSuffix(name, ".tsbuildinfo")
}

// cacheNames hold what a tool has worked out from the user's sources. It would be stale or misleading in a workspace,
// and the tool makes it again.
var cacheNames = []string{
	"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".nox",
	".turbo", ".nx", ".parcel-cache", ".eslintcache", ".gradle",
	"CMakeCache.txt", "CMakeFiles", ".DS_Store",
}

// nestedCaches are caches whose names mean that only inside a certain folder.
var nestedCaches = []string{
	"/node_modules/.cache", "/node_modules/.vite", "/node_modules/.vite-temp", "/node_modules/.vitest", "/node_modules/.tmp", "/.next/cache",
}

func isCache(name string) bool {
	base := path.Base(name)
	if slices.Contains(cacheNames, base) || strings.HasSuffix(base, ".tsbuildinfo") {
		return true
	}
	return slices.ContainsFunc(nestedCaches, func(cache string) bool { return name == cache[1:] || strings.HasSuffix(name, cache) })
}

// isFixedBuildTree knows the build folders of CMake, Meson and Cargo, and any other that is tagged as a cache.
// They name the sources by their full paths, so a copy would build the user's code.
func isFixedBuildTree(entries []fs.DirEntry) bool {
	if hasEntry(entries, ".git", "CMakeLists.txt") {
		return false // These are sources, with a build among them.
	}
	return hasEntry(entries, "CMakeCache.txt", "meson-private", "CACHEDIR.TAG", ".rustc_info.json")
}

// isBuildOutput reports whether an untracked file is likely to be what a build or a test run writes.
func isBuildOutput(name string) bool { return !inGitDirectory(name) && gitops.Regenerated(name, false) }

// mayRebuild reports whether the workspace's own version of a file counts as build output, and not as an edit.
// A folder such as bin holds sources in some projects, which git then does not ignore.
func mayRebuild(name string, ignored bool) bool {
	if ignored || isOutside(name) {
		return isBuildOutput(name)
	}
	return !inGitDirectory(name) && gitops.Regenerated(name, true)
}

// isBookkeeping reports whether a tool rewrites the file even when it only reads the project.
func isBookkeeping(name string) bool {
	return strings.HasSuffix(name, "/.git/index") || strings.HasPrefix(path.Base(name), ".pnpm-workspace-state")
}

func inGitDirectory(name string) bool { return strings.Contains(name, "/.git/") }

// leadsToOtherWorkTree reports whether git would reach the user's files or refs through a copy of the entry.
// A .git that is not a folder names a git directory elsewhere, and .git/worktrees names work trees elsewhere.
func leadsToOtherWorkTree(name string, info fs.FileInfo) bool {
	return info.Name() == ".git" && !info.IsDir() || strings.HasSuffix(name, "/.git/worktrees")
}

func hasEntry(entries []fs.DirEntry, names ...string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return slices.Contains(names, entry.Name()) })
}
