package check

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ralph/config"
)

type files map[string]string

func folder(t *testing.T, texts files) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range texts {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func command(line string) Check { return Check{Check: config.Check{Name: line, Command: line}} }

func TestAProjectsFilesCallForItsChecks(t *testing.T) {
	const scripts = `"scripts": {"//": ["a comment"], "dev": "vite", "lint": "eslint", "test": "jest"}}`
	const unit = "class A(unittest.TestCase): pass"
	pytest := pythonProgram() + " -m pytest -q"
	for _, c := range []struct {
		files
		want string
	}{
		{files{"README.md": ""}, ""},
		{files{"go.mod": ""}, ""},
		{files{"go.mod": "", "cmd/a/main.go": ""}, "go vet ./...; go test ./..."},
		{files{"package.json": "\uFEFF{" + scripts}, "npm run lint; npm test"},
		{files{"package.json": `{/* mine */ "scripts": {"test": "jest",}}`}, "npm test"},
		{files{"package.json": "{" + scripts, "pnpm-lock.yaml": ""}, "pnpm run lint; pnpm test"},
		{files{"package.json": "{" + scripts, "bun.lockb": ""}, "bun run lint; bun run test"},
		{files{"package.json": `{"packageManager": "pnpm@9",` + scripts, "yarn.lock": ""}, "pnpm run lint; pnpm test"},
		{files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, ""},
		{files{"Makefile": "\uFEFFlint check: a \\\r\n b\r\n\tx\r\ntest::\r\n\ty\r\n"}, "make check; make test"},
		{files{"Makefile": ".PHONY: test\ntest := 1\nlint ::= 2\ncheck: A = 1\n# test:\ntest-all:\n\ttest: x\n"}, ""},
		{files{"GNUmakefile": "lint: ; A=1 x", "Makefile": "test:"}, "make lint"},
		{files{"pyproject.toml": "pytest"}, ""},
		{files{"pyproject.toml": "", "tests/test_a.py": ""}, pytest},
		{files{"requirements.txt": "\xff\xfep\x00y\x00t\x00e\x00s\x00t\x00", "test_a.py": unit}, pytest},
		{files{"pyproject.toml": "", "uv.lock": "", "tests/unit/test_a.py": ""}, "uv run pytest -q"},
		{files{"pyproject.toml": "", "tests/test_a.py": unit}, pythonProgram() + " -m unittest discover -s tests"},
		{files{"pyproject.toml": "", "tests/test_a.py": unit, "tests/test_b.py": "def test_b(): pass"}, pytest},
		{files{"Cargo.toml": ""}, "cargo test --quiet"},
		{files{"a.sln": ""}, "dotnet build --nologo; dotnet test --nologo --no-build"},
	} {
		var commands []string
		for _, found := range Find(folder(t, c.files), ".", &config.Settings{}) {
			commands = append(commands, found.Command)
		}
		if got := strings.Join(commands, "; "); got != c.want {
			t.Errorf("%q: got %q, want %q", c.files, got, c.want)
		}
	}
}

func TestTheNearestProjectAboveIsTheOneChecked(t *testing.T) {
	checks := Find(folder(t, files{"Makefile": "test:", "api/Cargo.toml": "", "api/src/lib.rs": ""}), "api/src", &config.Settings{})
	if len(checks) != 1 || checks[0].Dir != "api" {
		t.Errorf("got %+v", checks)
	}
}

func TestOnlyACheckScriptIsTakenForOne(t *testing.T) {
	for line, want := range map[string]string{
		"./check.sh": "check.sh", "bash scripts/ci.sh && python3 tools/run_lint.py": "scripts/ci.sh tools/run_lint.py", "sh run-tests.sh": "run-tests.sh",
		"python3 decimal.py": "", "node aggregate.js": "", "node checkout.test.js": "", "go test ./...": "", "../check.sh": "",
	} {
		if got := strings.Join(command(line).Files(), " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	root := folder(t, nil)
	for line, want := range map[string]string{
		"no-such-program -v": "no-such-program", "./absent.sh": "./absent.sh", "go version": "", "cd web && no-such-program": "", "no-such-program || echo": "",
	} {
		if got := command(line).Missing(root); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
