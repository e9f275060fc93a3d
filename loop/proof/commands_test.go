package proof_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/proof"
)

// dryBench notes commands in place of running them, so that their runners need not be installed.
type dryBench struct {
	root     string
	commands []string
}

func (b *dryBench) Root() string          { return b.root }
func (*dryBench) TakeBack([]string) error { return nil }
func (*dryBench) Restore() error          { return nil }

func (b *dryBench) Run(_ context.Context, c check.Check, _ io.Writer) (bool, error) {
	b.commands = append(b.commands, filepath.Clean(c.Dir)+"$ "+c.Command)
	return true, nil
}

// commandsFor returns the commands for a task that changes some files of a project, which has one check.
func commandsFor(t *testing.T, command string, before, task files) []string {
	t.Helper()
	b := &dryBench{root: t.TempDir()}
	change := proof.Change{
		Before: func(path string) (string, error) { return before[path], nil },
		Checks: []check.Check{{Check: config.Check{Name: command, Command: command}}},
	}
	for name, text := range merged(before, task) {
		file := filepath.Join(b.root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, isChanged := task[name]; isChanged {
			change.Files = append(change.Files, gitops.Change{Path: name, Status: gitops.Modified, Added: 1})
		}
	}
	if _, err := proof.Prove(t.Context(), change, b); err != nil {
		t.Fatal(err)
	}
	return b.commands
}

func TestAScriptsRunnerIsGivenOnlyTheChangedFiles(t *testing.T) {
	t.Parallel()
	const jest = "--ci --coverage=false --bail=0 --reporters=default --runTestsByPath"
	for scripts, want := range map[string]string{
		`"test": "eslint . && jest --coverage -c unit.json src"`:                                     "node_modules/.bin/jest " + jest + " -c unit.json ./src/a.test.js",
		`"test": "node --experimental-vm-modules node_modules/jest/bin/jest.js"`:                     "node --experimental-vm-modules node_modules/jest/bin/jest.js " + jest + " ./src/a.test.js",
		`"test": "TZ=UTC npm run unit", "unit": "vitest --globals"`:                                  "TZ=UTC node_modules/.bin/vitest run --coverage.enabled=false --reporter=default --globals ./src/a.test.js",
		`"test": "cross-env A=b nyc --all mocha -r 'my setup' --bail 'src/**/*.js'"`:                 "node_modules/.bin/cross-env A=b node_modules/.bin/mocha --reporter spec -r 'my setup' ./src/a.test.js",
		`"pretest": "npm run lint && npm run build", "lint": "xo", "build": "tsc", "test": "c8 ava"`: "npm run build && node_modules/.bin/ava ./src/a.test.js",
		`"test": "tsc --noEmit && tape 'src/*.js' | tap-spec"`:                                       "node_modules/.bin/tape ./src/a.test.js",
		`"test": "node --import tsx --test src"`:                                                     "node --test --test-reporter=tap --import tsx ./src/a.test.js",
		`"test": "bun run unit", "unit": "bun test"`:                                                 "bun test ./src/a.test.js",
		`"test": "npm run loop && karma start", "loop": "npm test"`:                                  "npm test",
		`"test": "tap"`: "npm test",
	} {
		project := files{"package.json": `{"scripts": {` + scripts + `}}`}
		// All but tap are installed.
		for _, program := range []string{"jest", "vitest", "mocha", "cross-env", "ava", "tape"} {
			project["node_modules/.bin/"+program] = ""
		}
		got := commandsFor(t, "npm test", project, files{"src/a.js": "", "src/a.test.js": emptyJSTest})
		if diff := cmp.Diff([]string{".$ " + want}, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", scripts, diff)
		}
	}
}

func TestOnlyTheChangedTestsRun(t *testing.T) {
	t.Parallel()
	const (
		pytest      = "-q -rfE --tb=short --maxfail=0"
		oldPython   = "import a\n\nCASES = [1]\n\ndef test_old():\n    assert a\n"
		addedPython = "import b\n" + oldPython + "\n\ndef test_new():\n    assert b\n"
	)
	python := files{"tests/test_a.py": oldPython}
	pythonTask := files{"a.py": "", "tests/test_a.py": addedPython}
	monorepo := files{
		"node_modules/.bin/ava": "",
		"lib/package.json":      `{"scripts": {"build": "tsc"}}`,
		"app/package.json":      `{"scripts": {"test": "ava"}}`,
		"app/a.test.js":         emptyJSTest,
	}
	for name, c := range map[string]struct {
		check        string
		before, task files
		want         []string
	}{
		"the functions of a Go package": {
			"CGO_ENABLED=0 go test -race -cover ./...", files{"p/a_test.go": goTests(goTestOfSum)},
			files{"p/a.go": "", "p/a_test.go": goTests(goTestOfSum, emptyGoTest, "func helper() {}\n")},
			[]string{"p$ CGO_ENABLED=0 go test -race -count=1 -v -run '^(TestNothing)$' ."},
		},
		"the package that owns some testdata": {
			"make test", files{"p/a_test.go": goTests(goTestOfSum)}, files{"p/a.go": "", "p/testdata/x/b_test.go": ""},
			[]string{"p$ go test -count=1 -v ."},
		},
		"pytest through uv": {
			"uv run pytest -x --cov -p asyncio tests", python, pythonTask,
			[]string{".$ uv run pytest -p asyncio " + pytest + " -k test_new ./tests/test_a.py"},
		},
		"pytest after a change to a table": {
			". env/bin/activate && cd tests && pytest", python, files{"a.py": "", "tests/test_a.py": "MORE = [2]\n" + addedPython},
			[]string{".$ . env/bin/activate && cd tests && pytest " + pytest + " ./test_a.py"},
		},
		"unittest": {
			"poetry run python -m unittest discover -s tests", python, pythonTask,
			[]string{".$ poetry run python -m unittest discover -s tests '--pattern=test_a.py' -k test_new"},
		},
		"the whole check for a fixture that no changed test names": {
			"pytest", python, merged(pythonTask, files{"tests/cases/leap.json": ""}),
			[]string{".$ pytest " + pytest + " -k test_new ./tests/test_a.py", ".$ pytest"},
		},
		"the owner of a snapshot, after the package that has changed is built": {
			"pnpm -r test", monorepo, files{"lib/a.ts": "", "app/__snapshots__/a.test.js.snap": ""},
			[]string{"app$ npm --prefix ./../lib run build && ../node_modules/.bin/ava ./a.test.js"},
		},
	} {
		if diff := cmp.Diff(c.want, commandsFor(t, c.check, c.before, c.task)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestAFileNameThatStartsWithADashIsNoFlag(t *testing.T) {
	t.Parallel()
	got := slices.Concat(
		commandsFor(t, "pytest", files{}, files{"a.py": "", "-p_test.py": "CASES = []\ndef test_a(): pass\n"}),
		commandsFor(t, "node --test", files{}, files{"a.js": "", "-r.test.js": emptyJSTest}),
	)
	want := []string{".$ pytest -q -rfE --tb=short --maxfail=0 ./-p_test.py", ".$ node --test"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
