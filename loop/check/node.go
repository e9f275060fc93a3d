package check

import (
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
)

// Manifest is what Ralph reads of a package.json.
type Manifest struct {
	Name, PackageManager          string
	Scripts                       map[string]string
	Dependencies, DevDependencies map[string]string
	// Workspaces is a list of globs, or an object that holds one.
	Workspaces json.RawMessage
}

// ReadManifest leaves out npm's placeholder for a test script. It reads past a comment or a trailing comma,
// so that the check is found and npm names the fault. What is no JSON at all has no scripts.
func ReadManifest(text string) Manifest {
	var manifest Manifest
	readJSON(text, &manifest)
	if strings.Contains(manifest.Scripts["test"], "no test specified") {
		delete(manifest.Scripts, "test")
	}
	return manifest
}

// readJSON fills in what it can of a manifest, past comments and trailing commas.
func readJSON[T any](text string, manifest *T) {
	data, err := hujson.Standardize([]byte(strings.TrimPrefix(text, "\uFEFF")))
	if err != nil {
		return
	}
	// Unmarshal skips a member of another type, and still reads the rest.
	_ = json.Unmarshal(data, manifest)
}

func (p project) manifest() Manifest { return ReadManifest(p.text("package.json")) }

func nodeCommands(p project) []string {
	manifest := p.manifest()
	manager := p.workspaceRoot().packageManager()
	var commands []string
	for _, script := range []string{"typecheck", "type-check", "lint", "build", "test"} {
		if manifest.Scripts[script] == "" {
			continue
		}
		// "bun test" is Bun's own test runner, and not the project's script.
		if script == "test" && manager != "bun" {
			commands = append(commands, manager+" test")
		} else {
			commands = append(commands, manager+" run "+script)
		}
	}
	return commands
}

// packageManager is the one that the manifest names, or else the one whose lock file is there.
func (p project) packageManager() string {
	manifest := p.manifest()
	for _, manager := range []string{"bun", "yarn", "pnpm"} {
		if strings.HasPrefix(manifest.PackageManager, manager+"@") {
			return manager
		}
		if manifest.PackageManager == "" && p.has(manager+".lock*", manager+"-lock.yaml") {
			return manager
		}
	}
	return "npm"
}

// nodeRecipes are the scripts, each with the ones that the package manager runs before and after it.
func nodeRecipes(p project) recipes {
	scripts := p.manifest().Scripts
	// Yarn has run no such scripts since its second version, which has this file.
	runsHooks := !p.workspaceRoot().has(".yarnrc.yml")
	known := recipes{}
	for name, script := range scripts {
		lines := []string{script}
		if runsHooks {
			lines = []string{scripts["pre"+name], script, scripts["post"+name]}
		}
		known[name] = recipe{lines: lines}
	}
	return known
}

// lacksNodeModules reports whether the project has dependencies, and none is installed.
func (p project) lacksNodeModules() bool {
	manifest := p.manifest()
	hasDependencies := len(manifest.Dependencies)+len(manifest.DevDependencies) > 0
	return hasDependencies && !p.has("node_modules") && !p.workspaceRoot().has("node_modules", ".pnp.cjs")
}
