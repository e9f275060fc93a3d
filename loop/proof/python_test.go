//go:build python

package proof_test

import (
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"ralph/loop/proof"
)

const (
	wrongPythonSum  = "def add(a, b):\n    return a - b\n"
	rightPythonSum  = "def add(a, b):\n    return a + b\n"
	pythonTestHead  = "import unittest\nfrom sums import add\n\nclass SumTest(unittest.TestCase):\n"
	pythonTestOfSum = "    def test_adds_up(self):\n        self.assertEqual(add(1, 2), 3)\n"
	emptyPythonTest = "    def test_adds(self):\n        pass\n"
)

func TestPythonTestsAreProvenOnlyIfTheyBite(t *testing.T) {
	t.Parallel()
	for command, name := range map[string]string{
		"python3 -m pytest -q": "test_sums.py > SumTest > test_adds_up",
		"python3 -m unittest":  "test_sums.SumTest > test_adds_up",
	} {
		checks := []string{command}
		play(t, files{"sums.py": wrongPythonSum, ".gitignore": "__pycache__\n"}, files{"sums.py": rightPythonSum}, map[string]story{
			command + ": a test that bites": {
				task: files{"test_sums.py": pythonTestHead + pythonTestOfSum}, checks: checks,
				want: proven(name), runs: 2,
			},
			command + ": an empty test whose name begins that of an old one": {
				before: files{"test_sums.py": pythonTestHead + pythonTestOfSum},
				task:   files{"test_sums.py": pythonTestHead + pythonTestOfSum + emptyPythonTest}, checks: checks,
				want: unproven("test_sums.py"), runs: 3,
			},
			command + ": a test of a new module": {
				task: files{"one.py": "", "test_sums.py": "import one\n" + pythonTestHead + emptyPythonTest}, checks: checks,
				want: doesNotCompile("test_sums.py"), runs: 2,
			},
		})
	}
}

// frozenBench gives a file the same time whenever it changes, as happens within one second.
type frozenBench struct{ *bench }

func (b frozenBench) freeze() error {
	return os.Chtimes(b.Path("sums.py"), time.Time{}, time.Unix(1e9, 0))
}

func (b frozenBench) TakeBack(paths []string) error {
	b.Must(b.bench.TakeBack(paths))
	return b.freeze()
}

func (b frozenBench) Restore() error {
	b.Must(b.bench.Restore())
	return b.freeze()
}

func TestStaleBytecodeDoesNotStandInForTheSource(t *testing.T) {
	t.Parallel()
	b := frozenBench{newBench(t, files{"sums.py": wrongPythonSum})}
	b.Commit(files{"sums.py": rightPythonSum, "test_sums.py": pythonTestHead + pythonTestOfSum})
	b.Must(b.freeze())
	b.Exec("python3", "-m", "py_compile", "sums.py")
	got, err := proof.Prove(t.Context(), b.change("python3 -m unittest"), b)
	b.Must(err)
	if diff := cmp.Diff(proven("test_sums.SumTest > test_adds_up"), got); diff != "" {
		t.Error(diff)
	}
}
