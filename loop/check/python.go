package check

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"ralph/loop/proc"
)

func pythonProgram() string {
	if runtime.GOOS == "windows" {
		return "python"
	}
	return "python3"
}

// virtualEnv is the folder of programs that the check is to prefer, or "". It is looked for at each run and is
// no part of the command: a check is never removed, so one from before a task made the environment would stay red.
func (c Check) virtualEnv(root string) string {
	if !c.usesVirtualEnv {
		return ""
	}
	for _, dir := range []string{".venv/bin", ".venv/Scripts", "venv/bin", "venv/Scripts"} {
		bin := filepath.Join(root, c.Dir, dir)
		if _, err := os.Stat(bin); err == nil {
			return bin
		}
	}
	return ""
}

// missingPytest asks Python itself, which exits as for a failed test when it lacks the module.
func missingPytest(words []string) string {
	const probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('pytest'))"
	python := pythonProgram()
	if len(words) < 3 || !slices.Equal(words[:3], []string{python, "-m", "pytest"}) {
		return ""
	}
	if err := exec.Command(python, "-c", probe).Run(); err != nil {
		return "pytest (for " + python + ")"
	}
	return ""
}

var (
	pythonSettingsFiles = []string{"pyproject.toml", "setup.cfg", "setup.py", "tox.ini"}
	// The last three have a slash so that they count only where the run starts: a folder of sources below is no project.
	pythonFiles = slices.Concat(pythonSettingsFiles, []string{"pytest.ini", "requirements*.txt", "./*.py", "test*/*.py", "src/*.py"})
)

func pythonCommands(p project) []string {
	tests := p.pythonTests()
	// With no test, pytest fails.
	if len(tests) == 0 {
		return nil
	}
	runTool, runModule := p.pythonRunners()
	namesPytest := p.namesPytest()
	if dir, found := p.unittestDir(tests); found && !namesPytest {
		return []string{runModule + " unittest discover -s " + proc.Quote(dir)}
	}
	if namesPytest || p.has(pythonSettingsFiles...) {
		return []string{runTool + " pytest -q"}
	}
	return nil
}

func (p project) pythonTests() []string {
	var tests []string
	for _, glob := range []string{"test_*.py", "*_test.py", "*/test_*.py", "*/*_test.py", "*/*/test_*.py"} {
		tests = append(tests, p.matching(glob)...)
	}
	return tests
}

// pythonRunners returns what goes before an installed tool's name, and before a built-in module's.
func (p project) pythonRunners() (runTool, runModule string) {
	for _, manager := range []string{"uv", "poetry"} {
		if p.lockOwner().has(manager + ".lock") {
			return manager + " run", manager + " run python -m"
		}
	}
	plain := pythonProgram() + " -m"
	return plain, plain
}

func (p project) namesPytest() bool {
	if p.has("pytest.ini", "conftest.py", "*/conftest.py") {
		return true
	}
	files := slices.Concat(pythonSettingsFiles, []string{"requirements.txt", "requirements-dev.txt"})
	return slices.ContainsFunc(files, func(file string) bool { return strings.Contains(p.text(file), "pytest") })
}

// unittestDir returns the folder in which unittest would find all the tests. It finds only
// its own kind of test, under one name, and in no folder below that is not a package.
func (p project) unittestDir(tests []string) (dir string, found bool) {
	dir = path.Dir(tests[0])
	if strings.Contains(dir, "/") {
		return "", false
	}
	for _, file := range tests {
		if !strings.HasPrefix(file, path.Join(dir, "test_")) || !strings.Contains(p.text(file), "TestCase") {
			return "", false
		}
	}
	return dir, true
}

// lockOwner is the project whose lock file counts: the members of a uv workspace share its root's.
func (p project) lockOwner() project {
	for _, each := range p.andAbove() {
		if each.has("uv.lock", "poetry.lock") && (each == p || each.mentions("[tool.uv.workspace]", "pyproject.toml")) {
			return each
		}
	}
	return p
}

var testPaths = regexp.MustCompile(`(?m)^testpaths\s*=\s*(\[[^\]]*\]|.*(\n[ \t]+.*)*)`)

// pytestCovers holds because pytest looks in every folder below it, unless it is told where the tests are.
func pytestCovers(parent, member project, _ string) bool {
	if !strings.Contains(strings.Join(pythonCommands(parent), " "), "pytest") {
		return false
	}
	first, _, _ := strings.Cut(parent.pathTo(member), "/")
	for _, file := range append([]string{"pytest.ini"}, pythonSettingsFiles...) {
		if paths := testPaths.FindString(parent.text(file)); paths != "" {
			return strings.Contains(paths, first)
		}
	}
	return true
}
