package proof_test

import (
	"context"
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ralph/gitops"
	"ralph/loop/proof"
)

const (
	goMod       = "module sum\n\ngo 1.22\n"
	wrongGoSum  = "package sum\n\nfunc Sum(a, b int) int { return a - b }\n"
	rightGoSum  = "package sum\n\nfunc Sum(a, b int) int { return a + b }\n"
	goTestOfSum = "func TestSum(t *testing.T) {\n\tif Sum(1, 2) != 3 {\n\t\tt.Error(\"wrong\")\n\t}\n}\n"
	emptyGoTest = "func TestNothing(t *testing.T) {}\n"

	wrongJSSum  = "module.exports = (a, b) => a - b;\n"
	rightJSSum  = "module.exports = (a, b) => a + b;\n"
	jsTestOfSum = "test('adds', () => {\n  assert.equal(sum(1, 2), 3);\n});\n"
	emptyJSTest = "test('adds nothing', () => {\n});\n"
	redJSTest   = "test('is red', () => {\n  assert.ok(false);\n});\n"
)

func goTests(tests ...string) string {
	return "package sum\n\nimport \"testing\"\n\n" + strings.Join(tests, "\n")
}

func nodeTests(tests ...string) string {
	return "const test = require('node:test');\nconst assert = require('assert');\nconst sum = require('./sum');\n\n" + strings.Join(tests, "\n")
}

func proven(tests ...string) proof.Evidence {
	return proof.Evidence{Result: proof.Proven, Tests: tests}
}

func doesNotCompile(tests ...string) proof.Evidence {
	return proof.Evidence{Result: proof.Proven, DoesNotCompile: true, Tests: tests}
}

func unproven(tests ...string) proof.Evidence {
	return proof.Evidence{Result: proof.Unproven, Tests: tests}
}

func none(reason string) proof.Evidence { return proof.Evidence{Result: proof.None, Reason: reason} }

// story is a task on a project, and what its tests show.
type story struct {
	before, task files
	checks       []string
	want         proof.Evidence
	// runs is how many commands it takes to tell.
	runs int
}

// play runs stories for real. Each starts from the project's files, its own, and a fix for the project's bug.
func play(t *testing.T, project, fix files, stories map[string]story) {
	t.Helper()
	for name, s := range stories {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t, merged(project, s.before))
			b.Commit(merged(fix, s.task))
			if diff := cmp.Diff(s.want, b.prove(s.checks...)); diff != "" {
				t.Errorf("the evidence differs (-want +got):\n%s", diff)
			}
			if len(b.commands) != s.runs {
				t.Errorf("%d commands ran, want %d", len(b.commands), s.runs)
			}
			if status := b.Git("status", "--porcelain", "--untracked-files=no"); status != "" {
				t.Errorf("the bench was not restored:\n%s", status)
			}
		})
	}
}

func merged(some, more files) files {
	all := maps.Clone(some)
	maps.Copy(all, more)
	return all
}

func TestGoTestsAreProvenOnlyIfTheyBite(t *testing.T) {
	t.Parallel()
	const tableTest = "func TestTable(t *testing.T) {\n\tfor _, n := range table {\n\t\tif Sum(0, n) != n {\n\t\t\tt.Fail()\n\t\t}\n\t}\n}\n"
	play(t, files{"go.mod": goMod, "sum.go": wrongGoSum}, files{"sum.go": rightGoSum}, map[string]story{
		"an empty test beside an old one that bites": {
			before: files{"sum_test.go": goTests(goTestOfSum)},
			task:   files{"sum_test.go": goTests(goTestOfSum, emptyGoTest)},
			want:   unproven("sum_test.go"), runs: 1,
		},
		"a new row in a shared table": {
			before: files{"sum_test.go": goTests("var table = []int{0}\n", tableTest, goTestOfSum)},
			task:   files{"sum_test.go": goTests("var table = []int{0, 1}\n", tableTest, goTestOfSum)},
			want:   proven("sum > TestTable"), runs: 3,
		},
		"a test of a new function, behind the check's build tag": {
			task:   files{"one.go": "package sum\n\nfunc One() {}\n", "one_test.go": "//go:build slow\n\n" + goTests("func TestOne(t *testing.T) { One() }\n")},
			checks: []string{"go vet ./... && go test -tags slow -coverprofile c.out ./..."},
			want:   doesNotCompile("one_test.go"), runs: 2,
		},
		"a comment among the tests": {
			before: files{"sum_test.go": goTests(goTestOfSum)},
			task:   files{"sum_test.go": goTests("// Sums add up.", goTestOfSum)},
			want:   none("no test was added or changed"),
		},
	})
}

func TestJavaScriptTestsAreProvenOnlyIfTheyBite(t *testing.T) {
	t.Parallel()
	play(t, files{"package.json": `{"scripts": {"test": "node --test"}}`, "sum.js": wrongJSSum}, files{"sum.js": rightJSSum}, map[string]story{
		"a test that bites, in a file with an awkward name": {
			task: files{"x $(exit 1)'.test.js": nodeTests(jsTestOfSum)},
			want: proven("adds"), runs: 2,
		},
		"a test that bites, beside one that is red anyway": {
			before: files{"sum.test.js": nodeTests(redJSTest)},
			task:   files{"sum.test.js": nodeTests(redJSTest, jsTestOfSum)},
			want:   proven("adds"), runs: 2,
		},
		"a file that crashes either way": {
			task: files{"sum.test.js": nodeTests("process.exit(1);", emptyJSTest)},
			want: none("the tests fail with the change too"), runs: 2,
		},
		"an empty test beside an old one that bites": {
			before: files{"sum.test.js": nodeTests(jsTestOfSum)},
			task:   files{"sum.test.js": nodeTests(jsTestOfSum, emptyJSTest)},
			want:   unproven("sum.test.js"), runs: 3,
		},
		"an empty test with the title of an old one that bites": {
			before: files{"sum.test.js": nodeTests(jsTestOfSum)},
			task:   files{"sum.test.js": nodeTests(jsTestOfSum, "test('adds', () => {});\n")},
			want:   unproven("sum.test.js"), runs: 3,
		},
		"a test that is red either way": {
			task: files{"sum.test.js": nodeTests(redJSTest)},
			want: none("the tests fail with the change too"), runs: 2,
		},
		"a test that is skipped, though the check passes": {
			task:   files{"sum.test.js": nodeTests("test.skip('adds', () => {});\n")},
			before: files{"other-test.js": ""},
			checks: []string{"node --test other-test.js"},
			want:   none("none of the changed tests ran"), runs: 3,
		},
		"a test of a new module": {
			task: files{"one.js": "", "sum.test.js": nodeTests("require('./one');", emptyJSTest)},
			want: doesNotCompile("sum.test.js"), runs: 2,
		},
		"a test that needs a new setting and a new helper": {
			task: files{
				"package.json":   `{"imports": {"#helper": "./test/helper.js"}}`,
				"test/helper.js": "",
				"sum.test.js":    nodeTests("require('#helper');", emptyJSTest),
			},
			want: unproven("sum.test.js"), runs: 1,
		},
		"a dependency that only the earlier code needs": {
			before: files{"package.json": `{"imports": {"#old": "./old.js"}}`, "old.js": "", "sum.js": "require('#old');\n" + wrongJSSum, "sum.test.js": nodeTests()},
			task:   files{"package.json": `{"imports": {}}`, "sum.test.js": nodeTests(emptyJSTest)},
			want:   none("the earlier code does not build with the new dependencies"), runs: 3,
		},
	})
}

func TestABuildOutputIsMadeAgainFromTheEarlierCode(t *testing.T) {
	t.Parallel()
	b := newBench(t, files{
		".gitignore":     "dist\n",
		"a/package.json": `{"scripts": {"build": "cp src/sum.js dist", "test": "node --test"}}`,
		"a/src/sum.js":   wrongJSSum,
	})
	b.Commit(files{
		"a/src/sum.js":  rightJSSum,
		"a/dist/sum.js": rightJSSum,
		"a/sum.test.js": strings.Replace(nodeTests(jsTestOfSum), "./sum", "./dist/sum", 1),
	})
	if diff := cmp.Diff(proven("adds"), b.prove()); diff != "" {
		t.Error(diff)
	}
}

func TestOtherTestsAreRunByTheChecksThatRunTests(t *testing.T) {
	t.Parallel()
	const (
		bites     = "grep -q right sum.txt\n"
		summaryOK = "echo '2 examples, 0 failures'\n"
		runTests  = "sh tests/sum.sh"
	)
	play(t, files{"sum.txt": "wrong\n"}, files{"sum.txt": "right\n"}, map[string]story{
		"a script that bites": {
			task: files{"tests/sum.sh": bites}, checks: []string{"shellcheck tests/sum.sh", runTests},
			want: proven("tests/sum.sh"), runs: 2,
		},
		"a script that does not": {
			task: files{"tests/sum.sh": "true\n"}, checks: []string{runTests},
			want: unproven("tests/sum.sh"), runs: 1,
		},
		"only linters, and the tests of another language": {
			task: files{"tests/test_sum.py": "def test_sum(): pass\n"}, checks: []string{"npm run lint:test", "ruff check tests", "test -f sum.txt", "go test ./..."},
			want: none("no check runs the changed tests"),
		},
		"a runner that is not installed": {
			task: files{"tests/sum.sh": bites}, checks: []string{"no-such-runner tests"},
			want: none("the tests could not be run"), runs: 2,
		},
		"a threshold for coverage that only the change meets": {
			task: files{"tests/sum.sh": summaryOK + bites}, checks: []string{runTests},
			want: unproven("tests/sum.sh"), runs: 2,
		},
		"a threshold that is missed either way, and a test that bites": {
			task:   files{"tests/sum.sh": "grep -q right sum.txt || echo 'rspec ./a_spec.rb:1 # adds'\n" + summaryOK + "exit 2\n"},
			checks: []string{runTests},
			want:   proven("a_spec.rb > adds"), runs: 3,
		},
		"a step before the tests that fails": {
			task: files{"tests/sum.sh": summaryOK}, checks: []string{"grep -q right sum.txt && " + runTests},
			want: none("without the change the check fails before it reaches the tests"), runs: 2,
		},
		"a runner that stops at another test with the change": {
			task:   files{"tests/sum.sh": "echo \"rspec ./a_spec.rb:1 # $(cat sum.txt)\"\necho '1 example, 1 failure'\nexit 1\n"},
			checks: []string{runTests},
			want:   none("the tests fail with the change too"), runs: 2,
		},
		"a check that tests what an earlier one has built": {
			before: files{"cmake": "#!/bin/sh\ncp sum.txt built\n", ".gitignore": "built\n"},
			task:   files{"tests/sum.sh": "grep -q right built\n", "built": "right\n"},
			checks: []string{"./cmake --build .", runTests},
			want:   proven("tests/sum.sh"), runs: 2,
		},
	})
}

func TestACancelledProofLeavesTheWorkInPlace(t *testing.T) {
	t.Parallel()
	b := newBench(t, files{"sum.txt": "wrong\n"})
	b.Commit(files{"sum.txt": "right\n", "test.sh": "true\n"})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := proof.Prove(ctx, b.change("sh test.sh"), b)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v", err)
	}
	b.Has(b.Read("sum.txt"), "right")
}

func TestAProofNeedsBothATestAndCode(t *testing.T) {
	t.Parallel()
	const noTest, onlyTests = "no test file was added or changed", "nothing but tests changed"
	for names, want := range map[string]string{
		"a.go a_test.go":                             "",
		"a.go testdata/a.txt":                        "",
		"a.js __snapshots__/a.test.js.snap":          "",
		"assets/prompt.md a_test.go":                 "",
		"latest/a.go a_test.go":                      "",
		"src/main/A.java src/test/Cases.java":        "",
		"old.go>new.go a_test.go":                    "",
		"a.go":                                       noTest,
		"a.go -a_test.go":                            noTest,
		"a.go a_test.go>b_test.go":                   noTest,
		"a_test.go README.md docs/a.png PROGRESS.md": onlyTests,
		"a_test.go agenttest/fake.go conftest.py":    onlyTests,
		"a_test.go go.mod go.sum vendor/x/x.go":      "nothing but tests and project settings changed",
	} {
		var changes []gitops.Change
		for name := range strings.FieldsSeq(names) {
			change := gitops.Change{Path: name, Status: gitops.Modified, Added: 1}
			if deleted, isDeleted := strings.CutPrefix(name, "-"); isDeleted {
				change = gitops.Change{Path: deleted, Status: gitops.Deleted}
			} else if from, to, isRenamed := strings.Cut(name, ">"); isRenamed {
				change = gitops.Change{From: from, Path: to, Status: gitops.Renamed}
			}
			changes = append(changes, change)
		}
		if yes, reason := proof.Applies(changes); reason != want || yes != (want == "") {
			t.Errorf("%s: got %t, %q, want %q", names, yes, reason, want)
		}
	}
}
