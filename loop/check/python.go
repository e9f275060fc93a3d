package check

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ralph/loop/proc"
)

func python() string {
	if runtime.GOOS == "windows" {
		return "python"
	}
	return "python3"
}

// virtualEnv is the folder of programs that the check is to prefer, or "". It is looked for at each run and is
// no part of the command: a check is never removed, so one from before a task made the environment would stay red.
func (c Check) virtualEnv(root string) string {
	for _, dir := range []string{".venv/bin", ".venv/Scripts", "venv/bin", "venv/Scripts"} {
		bin := filepath.Join(root, c.Dir, dir)
		if _, err := os.Stat(bin); c.venv && err == nil {
			return bin
		}
	}
	return ""
}

// missingPytest asks Python itself, which exits as for a failed test when it lacks the module.
func missingPytest(words []string) string {
	const probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('pytest'))"
	if len(words) > 2 && words[0] == python() && words[1] == "-m" && words[2] == "pytest" && exec.Command(words[0], "-c", probe).Run() != nil {
		return "pytest (for " + words[0] + ")"
	}
	return ""
}

func (p project) python() []string {
	// Looking for tests reads many folders, which a project in another language is spared.
	if !p.has("*.py", "pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", "requirements*.txt", "test*/*.py", "src/*.py") {
		return nil
	}
	var tests []string
	for _, glob := range []string{"test_*.py", "*_test.py", "*/test_*.py", "*/*_test.py", "*/*/test_*.py"} {
		matches, _ := fs.Glob(p, glob) // the globs are well-formed
		tests = append(tests, matches...)
	}
	// With no test, pytest fails.
	if len(tests) == 0 {
		return nil
	}
	runner, module := python()+" -m", python()+" -m"
	for _, manager := range []string{"poetry", "uv"} {
		if p.has(manager + ".lock") {
			runner, module = manager+" run", manager+" run python -m"
		}
	}
	settings := []string{"pyproject.toml", "setup.cfg", "setup.py", "tox.ini"}
	says := func(word string) func(string) bool {
		return func(file string) bool { return strings.Contains(p.text(file), word) }
	}
	namesPytest := p.has("pytest.ini", "conftest.py", "*/conftest.py") ||
		slices.ContainsFunc(slices.Concat(settings, []string{"requirements.txt", "requirements-dev.txt"}), says("pytest"))
	// unittest finds only its own kind of test, under one name, and in no folder below that is not a package.
	dir := path.Dir(tests[0])
	onlyUnittest := !slices.ContainsFunc(tests, func(file string) bool {
		return !strings.HasPrefix(file, path.Join(dir, "test_")) || !says("TestCase")(file)
	})
	switch {
	case !namesPytest && onlyUnittest && !strings.Contains(dir, "/"):
		return []string{module + " unittest discover -s " + proc.Quote(dir)}
	case namesPytest || p.has(settings...):
		return []string{runner + " pytest -q"}
	}
	return nil
}
