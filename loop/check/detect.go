package check

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tailscale/hujson"

	"ralph/config"
	"ralph/config/textfile"
	"ralph/loop/proc"
)

// ScriptDir holds a project's own checks, in any language.
const ScriptDir = ".ralph/scripts"

// Scripts returns a check for each file in ScriptDir that can be run.
func Scripts(root string) (checks []Check) {
	runners := map[string]string{
		".sh": "bash", ".bash": "bash", ".py": python(), ".js": "node", ".mjs": "node", ".cjs": "node",
		".go": "go run", ".ps1": "pwsh -NoProfile -File", ".cs": "dotnet run", ".cmd": "call", ".bat": "call",
	}
	entries, _ := os.ReadDir(filepath.Join(root, ScriptDir)) // most projects have no such folder
	for _, entry := range entries {
		file, ext := filepath.Join(ScriptDir, entry.Name()), path.Ext(entry.Name())
		text, err := os.ReadFile(filepath.Join(root, file))
		if err != nil || strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(entry.Name(), "_") {
			continue
		}
		command := proc.Quote(file)
		_, notExecutable := exec.LookPath(filepath.Join(root, file))
		switch runner, known := runners[strings.ToLower(ext)]; {
		case notExecutable == nil && (strings.HasPrefix(string(text), "#!") || ext == ""):
		case known && (runner != "call" || runtime.GOOS == "windows"):
			command = runner + " " + command
		default:
			continue
		}
		checks = append(checks, Check{Check: config.Check{Name: strings.TrimSuffix(entry.Name(), ext), Command: command}, Script: true})
	}
	return checks
}

// Detect returns the checks of the nearest project at or above dir.
func Detect(root, dir string) (checks []Check) {
	for dir = path.Clean(dir); ; dir = path.Dir(dir) {
		p := project{os.DirFS(filepath.Join(root, dir))}
		for _, find := range []func() []string{p.golang, p.node, p.make, p.python, p.rust, p.dotnet} {
			for _, command := range find() {
				checks = append(checks, Check{Check: config.Check{Name: command, Command: command}, Dir: dir, venv: strings.HasPrefix(command, python())})
			}
		}
		if len(checks) > 0 || dir == "." {
			return checks
		}
	}
}

// Setup is the command that installs a project's dependencies in a new worktree, or "".
func Setup(dir string) string {
	p := project{os.DirFS(dir)}
	for _, install := range [][2]string{
		{"pnpm-lock.yaml", "pnpm install --frozen-lockfile"}, {"yarn.lock", "yarn install --frozen-lockfile"},
		{"bun.lock*", "bun install --frozen-lockfile"}, {"package-lock.json", "npm ci --no-audit --no-fund"},
		{"package.json", "npm install --no-package-lock --no-audit --no-fund"},
		{"uv.lock", "uv sync --frozen"}, {"poetry.lock", "poetry install"}, {"Gemfile.lock", "bundle install"}, {"composer.lock", "composer install"},
	} {
		if p.has(install[0]) {
			return install[1]
		}
	}
	return ""
}

type project struct{ fs.FS }

func (p project) has(globs ...string) bool {
	for _, glob := range globs {
		if matches, _ := fs.Glob(p, glob); len(matches) > 0 { // the globs are well-formed
			return true
		}
	}
	return false
}

// text is a file's content, or "" if the project has none.
func (p project) text(name string) string {
	file, err := p.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := textfile.Decode(file) // what is not text calls for no check
	return text.Body
}

func (p project) golang() []string {
	// In a module with no package yet, both commands fail.
	if !p.has("go.mod") || !p.has("*.go", "*/*.go", "*/*/*.go", "*/*/*/*.go") {
		return nil
	}
	return []string{"go vet ./...", "go test ./..."}
}

// Manifest is what Ralph reads of a package.json.
type Manifest struct {
	PackageManager string
	Scripts        map[string]string
}

// ReadManifest leaves out npm's placeholder for a test script. It reads past a comment or a trailing comma,
// so that the check is found and npm names the fault. What is no JSON at all has no scripts.
func ReadManifest(text string) (m Manifest) {
	if data, err := hujson.Standardize([]byte(strings.TrimPrefix(text, "\uFEFF"))); err == nil {
		_ = json.Unmarshal(data, &m) // it skips a member of another type, and reads the rest
	}
	if strings.Contains(m.Scripts["test"], "no test specified") {
		delete(m.Scripts, "test")
	}
	return m
}

func (p project) node() (commands []string) {
	manifest, manager := ReadManifest(p.text("package.json")), "npm"
	for _, other := range []string{"pnpm", "yarn", "bun"} {
		if strings.HasPrefix(manifest.PackageManager, other+"@") || manifest.PackageManager == "" && p.has(other+".lock*", other+"-lock.yaml") {
			manager = other
		}
	}
	for _, script := range []string{"typecheck", "type-check", "lint", "build", "test"} {
		switch {
		case manifest.Scripts[script] == "":
		case script == "test" && manager != "bun":
			commands = append(commands, manager+" test")
		default:
			commands = append(commands, manager+" run "+script)
		}
	}
	return commands
}

func (p project) rust() []string {
	if !p.has("Cargo.toml") {
		return nil
	}
	return []string{"cargo test --quiet"}
}

func (p project) dotnet() []string {
	if !p.has("*.sln", "*.slnx", "*.csproj", "*.fsproj") {
		return nil
	}
	return []string{"dotnet build --nologo", "dotnet test --nologo --no-build"}
}
