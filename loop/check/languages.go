package check

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// This file has the rules of the ecosystems that need only a few lines.

func goCommands(p project) []string {
	// In a module with no package yet, both commands fail. So they do in one that only pins the versions of tools.
	hasOwnFiles := slices.ContainsFunc(p.matching("*.go"), func(file string) bool {
		return file != "tools.go" || !p.mentions("//go:build", file)
	})
	if !hasOwnFiles && !p.has("*/*.go", "*/*/*.go", "*/*/*/*.go") {
		return nil
	}
	return []string{"go vet ./...", "go test ./..."}
}

// cargoWorkspaceCovers follows Cargo, which tests all members only where the root is no package itself.
func cargoWorkspaceCovers(parent, member project, _ string) bool {
	var manifest struct {
		Workspace struct {
			Exclude        []string
			DefaultMembers []string `toml:"default-members"`
		}
	}
	keys, err := toml.Decode(parent.text("Cargo.toml"), &manifest)
	if err != nil || !keys.IsDefined("workspace") || member.mentions("[workspace]", "Cargo.toml") {
		return false
	}
	dir := parent.pathTo(member)
	if defaults := manifest.Workspace.DefaultMembers; len(defaults) > 0 {
		return Matches(defaults, dir)
	}
	return !keys.IsDefined("package") && !Matches(manifest.Workspace.Exclude, dir)
}

func solutionCovers(parent, _ project, _ string) bool { return parent.has("*.sln", "*.slnx") }

// mavenModulesCover looks only for the first folder of the path, since that module lists those below it.
func mavenModulesCover(parent, member project, _ string) bool {
	first, _, _ := strings.Cut(parent.pathTo(member), "/")
	module := regexp.MustCompile(`<(module|subproject)>\s*(\./)?` + regexp.QuoteMeta(first) + `[\s/<]`)
	return module.MatchString(parent.text("pom.xml"))
}

var (
	gradleSettings = []string{"settings.gradle", "settings.gradle.kts"}
	gradleFiles    = slices.Concat(gradleSettings, []string{"build.gradle", "build.gradle.kts"})
)

func gradleCommands(p project) []string {
	// Beside a pom.xml, Gradle builds the same code again. With neither sources nor settings, it only packages another build.
	if p.has("pom.xml") || !p.has("src", "gradlew") && !p.has(gradleSettings...) && p.dir != "." {
		return nil
	}
	gradle := p.wrapperOr("gradlew", "gradle")
	// Kotlin Multiplatform has a test task for each platform, and none of that name.
	if p.mentions("multiplatform", gradleFiles...) {
		return []string{gradle + " check"}
	}
	return []string{gradle + " test"}
}

// gradleSettingsCover leaves out a folder with settings of its own, which is a separate build.
func gradleSettingsCover(parent, member project, _ string) bool {
	return parent.has(gradleSettings...) && !member.has(gradleSettings...)
}

var rakeTestTask = regexp.MustCompile(`TestTask|task[ (]+[:'"]?test\b`)

func rubyCommands(p project) []string {
	bundler := ""
	if p.has("Gemfile") {
		bundler = "bundle exec "
	}
	var commands []string
	hasSpecs := p.has("spec/*_spec.rb", "spec/*/*_spec.rb")
	if p.has(".rspec") || hasSpecs && !p.mentions("minitest", "spec/spec_helper.rb") {
		commands = append(commands, bundler+"rspec")
	}
	switch {
	case p.has("bin/rails") && p.has("test/*_test.rb", "test/*/*_test.rb"):
		commands = append(commands, bundler+"rails test")
	case p.hasRakeTest() && (len(commands) == 0 || p.has("test/*.rb")):
		// Beside specs and no other tests, a test task is only another name for them.
		commands = append(commands, bundler+"rake test")
	}
	return commands
}

func (p project) hasRakeTest() bool {
	files := slices.Concat([]string{"Rakefile"}, p.matching("*/*.rake"), p.matching("lib/tasks/*.rake"))
	return slices.ContainsFunc(files, func(file string) bool { return rakeTestTask.MatchString(p.text(file)) })
}

func umbrellaCovers(parent, member project, _ string) bool {
	return parent.mentions("apps_path", "mix.exs") && path.Dir(parent.pathTo(member)) == "apps"
}

func swiftCommands(p project) []string {
	// With no test target, "swift test" fails.
	if !p.mentions(".testTarget", "Package.swift") {
		return []string{"swift build"}
	}
	return []string{"swift test"}
}

func dartCommands(p project) []string {
	// The root of a workspace has no code of its own, and its members are found one by one.
	if !p.has("lib", "bin", "test") {
		return nil
	}
	tool := "dart"
	if p.mentions("sdk: flutter", "pubspec.yaml") {
		tool = "flutter"
	}
	if !p.has("test/*_test.dart", "test/*/*_test.dart", "test/*/*/*_test.dart") {
		return []string{tool + " analyze"}
	}
	return []string{tool + " analyze", tool + " test"}
}
