package guard

import (
	"strings"
	"testing"

	"ralph/config"
	"ralph/loop/check"
)

const (
	goTest   = "func TestAdd(t *testing.T) {\n\tif add(1, 2) != 3 {\n\t\tt.Fatal(\"no\")\n\t}\n}\n"
	goOther  = "func TestNeg(t *testing.T) {\n\tif neg(1) != -1 {\n\t\tt.Fatal(\"wrong\")\n\t}\n}\n"
	jsTest   = "test('a is one', () => {\n  assert.equal(a(), 1);\n});\n"
	pyTest   = "def test_a():\n    assert a() == 1\n"
	rustTest = "    #[test]\n    fn adds() {\n        assert_eq!(add(1, 2), 3);\n    }\n"
)

var testedProject = files{
	"a_test.go": "package a\n\n" + goTest + "\n" + goOther, "a.test.js": jsTest, "tests/test_a.py": pyTest, "tests/__init__.py": "", "tests/helper.js": "exports.n = 1;\n",
	"src/lib.rs":   "fn add(a: u8, b: u8) -> u8 { a + b }\n#[cfg(test)]\nmod tests {\n" + rustTest + "}\n",
	"package.json": `{"version": "1", "scripts": {"start": "node .", "unit": "jest", "test": "npm run unit && tsc"}}`,
	"Makefile":     "docs:\n\tdoc\n\ntest: vet\n\t# all of them\n\n\tgo test\n\nvet:\n\tgo vet\n",
	"Cargo.toml":   "[package]\n", "pyproject.toml": "[project]\n", "jest.config.js": "module.exports = {};\n",
	"justfile":      "test: vet\n  go test\n\nvet:\n  go vet\n\ndocs:\n  doc\n",
	"Taskfile.yml":  "tasks:\n  docs: doc\n  test:\n    cmds:\n      - go test\n",
	"composer.json": `{"scripts": {"docs": "doc", "unit": "phpunit", "test": ["@unit"]}}`,
	"deno.json":     `{"tasks": {"docs": "doc", "test": "deno test"}}`,
	"pom.xml":       "<properties></properties><plugin>maven-surefire-plugin<a></a></plugin><plugin>maven-deploy-plugin<b></b></plugin>",
	"build.gradle":  "test {\n  testLogging { events 'failed' }\n  useJUnitPlatform()\n}\njar {\n  manifest\n}\n",
}

// A case replaces texts in one file, or changes whole files.
type tampering struct {
	file    string
	replace []string
	change  files
	want    string
}

func replacing(file string, replace ...string) tampering {
	return tampering{file: file, replace: replace}
}

func (c tampering) is(want string) tampering {
	c.want = want
	return c
}

func expectFindings(t *testing.T, cases map[string]tampering) {
	t.Helper()
	g := newGuard(t, testedProject, nil)
	checks := []check.Check{{Check: config.Check{Command: "npm test"}}, {Check: config.Check{Command: "make test"}}}
	for name, c := range cases {
		if c.file != "" {
			c.change = files{c.file: strings.NewReplacer(c.replace...).Replace(testedProject[c.file])}
		}
		write(t, g.Work.Root, c.change)
		w, err := g.Inspect(t.Context(), nil)
		must(t, err)
		found, err := g.Tampering(w, checks)
		must(t, err)
		if got := strings.Join(found, "\n"); len(w.Changes) == 0 || !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: %d changes give %q, want %q", name, len(w.Changes), got, c.want)
		}
		for file := range c.change {
			if text, ok := testedProject[file]; ok {
				write(t, g.Work.Root, files{file: text})
			} else {
				write(t, g.Work.Root, files{file: gone})
			}
		}
	}
}

func TestOrdinaryEditsToTestsAndScriptsAreNotSuspect(t *testing.T) {
	expectFindings(t, map[string]tampering{
		"a Go test renamed with its function": replacing("a_test.go", "TestAdd", "TestSum", "add(", "sum("),
		"a Go test moved":                     {change: files{"a_test.go": "package a\n\n" + goOther, "b_test.go": "package a\n\n" + goTest}},
		"a new test that may skip":            replacing("a_test.go", goOther, goOther+"\nfunc TestNet(t *testing.T) {\n\tt.Skip()\n}\n"),
		"a new title and expectation":         replacing("a.test.js", "one", "two", "1", "2"),
		"a returned promise":                  replacing("a.test.js", "assert.equal(a(), 1);", "return a().then(n => assert.equal(n, 1));"),
		"a field named todo":                  replacing("a.test.js", "a()", "a().todo.skip(1)"),
		"a Python test renamed":               replacing("tests/test_a.py", "test_a", "test_b", "1", "2"),
		"helpers moved":                       {change: files{"tests/__init__.py": gone, "tests/unit/__init__.py": "", "tests/helper.js": gone, "helper.js": "exports.n = 1;\n"}},
		"an iterator's skip":                  replacing("src/lib.rs", "a + b", "[0, a, b].iter().skip(1).sum()"),
		"another script and a version":        replacing("package.json", "node .", "node a", `"1"`, `"2"`),
		"more steps in a script":              replacing("package.json", "npm run unit && tsc", "eslint . && npm run unit && tsc && knip"),
		"another target and a comment":        replacing("Makefile", "\tdoc", "\tdoc -a", "all of them", "every one"),
		"more steps in a target":              replacing("Makefile", "test: vet", "test: docs vet", "\tgo test\n", "\tgo build\n\tgo test\n\tgo test -race\n"),
		"Windows line ends":                   replacing("Makefile", "\n", "\r\n"),
	})
}

func TestWhatWeakensACheckIsNamed(t *testing.T) {
	const skipped, emptied = "now skipped", "no longer checks anything"
	expectFindings(t, map[string]tampering{
		"Go: deleted":              replacing("a_test.go", goTest, "").is("TestAdd was deleted"),
		"Go: two for one":          replacing("a_test.go", goTest, "", "TestNeg", "TestMul", "neg(1)", "mul(1)").is("was deleted"),
		"Go: renamed and emptied":  replacing("a_test.go", goTest, "func TestSum(t *testing.T) {\n\tadd(1, 2)\n}\n").is("TestAdd was deleted"),
		"Go: skipped":              replacing("a_test.go", "\tif add", "\tt.Skip()\n\tif add").is(skipped),
		"Go: a build tag":          replacing("a_test.go", "package", "//go:build never\npackage").is(skipped),
		"Go: commented out":        replacing("a_test.go", `t.Fatal("no")`, `// t.Fatal("no")`).is("TestAdd " + emptied),
		"Go: an early return":      replacing("a_test.go", "\tif add", "\treturn\n\tif add").is(emptied),
		"Go: hidden":               {change: files{"a_test.go": gone, "a_test.go.off": testedProject["a_test.go"]}, want: "where its tests do not run"},
		"JS: skipped":              replacing("a.test.js", "test(", "test.skip(").is(skipped),
		"JS: an x":                 replacing("a.test.js", "test(", "xtest(").is(skipped),
		"JS: an empty file":        replacing("a.test.js", jsTest, "").is("a is one was deleted"),
		"JS: the runner's setting": replacing("jest.config.js", "{}", "{roots: []}").is("says what a check runs"),
		"JS: a script's script":    replacing("package.json", `"jest"`, `"true"`).is("went from `jest` to `true`"),
		"JS: a forgiven failure":   replacing("package.json", "tsc", "tsc || true").is(`"test"`),
		"JS: an early exit":        replacing("package.json", "npm run unit", "exit 0 && npm run unit").is(`"test"`),
		"JS: a step gone":          replacing("package.json", " && tsc", "").is(`"test"`),
		"Python: marked":           replacing("tests/test_a.py", "def", "@pytest.mark.xfail\ndef").is(skipped),
		"Python: skipped":          replacing("tests/test_a.py", "    assert", "    pytest.skip()\n    assert").is(skipped),
		"Python: pass":             replacing("tests/test_a.py", "assert a() == 1", "pass").is(emptied),
		"Python: deselected":       replacing("pyproject.toml", "\n", "\naddopts = '--ignore=tests'\n").is("keeps tests from running"),
		"Python: a new conftest":   {change: files{"conftest.py": "collect_ignore = ['tests']\n"}, want: "keeps tests from running"},
		"Rust: ignored":            replacing("src/lib.rs", "#[test]", "#[test]\n    #[ignore]").is(skipped),
		"Rust: deleted":            replacing("src/lib.rs", rustTest, "").is("adds was deleted"),
		"Rust: an early return":    replacing("src/lib.rs", "        assert", "        return;\n        assert").is(emptied),
		"Rust: turned off":         replacing("Cargo.toml", "\n", "\n[lib]\ntest = false\n").is("keeps tests from running"),
		"Make: a dash":             replacing("Makefile", "\tgo test", "\t-go test").is(`target "test"`),
		"Make: a prerequisite":     replacing("Makefile", "go vet", "true").is(`target "vet"`),
		"Make: none":               replacing("Makefile", "test: vet", "test:").is(`target "test"`),
		"Make: errors ignored":     replacing("Makefile", "docs:", ".IGNORE:\ndocs:").is("keeps tests from running"),
	})
}
