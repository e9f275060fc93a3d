package check

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ralph/config"
	"ralph/config/textfile"
)

// Detect returns the checks of the nearest project at or above dir.
func Detect(root, dir string) []Check {
	dir = path.Clean(dir)
	for {
		checks := detectIn(root, dir)
		if len(checks) > 0 || dir == "." {
			return checks
		}
		dir = path.Dir(dir)
	}
}

// detectIn returns the checks that the files of one folder call for. To support
// another kind of project, add a method that returns its commands to the list here.
func detectIn(root, dir string) []Check {
	p := project{os.DirFS(filepath.Join(root, dir))}
	commands := slices.Concat(p.goCommands(), p.nodeCommands(), p.makeCommands(), p.pythonCommands(), p.rustCommands(), p.dotnetCommands())
	var checks []Check
	for _, command := range commands {
		checks = append(checks, Check{
			Check:          config.Check{Name: command, Command: command},
			Dir:            dir,
			usesVirtualEnv: strings.HasPrefix(command, pythonProgram()),
		})
	}
	return checks
}

// project is a folder whose files tell which checks it has.
type project struct{ fs.FS }

// has reports whether any of the globs matches a file.
func (p project) has(globs ...string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return len(p.matching(glob)) > 0 })
}

func (p project) matching(glob string) []string {
	// The globs are constants, and well-formed.
	matches, _ := fs.Glob(p, glob)
	return matches
}

// text is a file's content, or "" if the project has none.
func (p project) text(name string) string {
	file, err := p.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	// A file that is not text calls for no check.
	text, _ := textfile.Decode(file)
	return text.Body
}

func (p project) goCommands() []string {
	// In a module with no package yet, both commands fail.
	if !p.has("go.mod") || !p.has("*.go", "*/*.go", "*/*/*.go", "*/*/*/*.go") {
		return nil
	}
	return []string{"go vet ./...", "go test ./..."}
}

func (p project) rustCommands() []string {
	if !p.has("Cargo.toml") {
		return nil
	}
	return []string{"cargo test --quiet"}
}

func (p project) dotnetCommands() []string {
	if !p.has("*.sln", "*.slnx", "*.csproj", "*.fsproj") {
		return nil
	}
	return []string{"dotnet build --nologo", "dotnet test --nologo --no-build"}
}
