package plan_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ralph/plan"
)

func TestAPlanNamesItsChecks(t *testing.T) {
	// In these texts ' stands for a backtick.
	listing := func(list string) string { return "# Plan\n\n- [ ] One\n\n## Validation Commands\n\n" + list + "\n" }
	for text, want := range map[string]string{
		"# Plan\n## Validation Commands\n- 'go test ./...'\n- 'make lint'\n### Task 1: One\n- [ ] 'make one'\n": "go test ./...; make lint",
		"\uFEFF## 3. VALIDATION COMMANDS:\r\n1. 'make a'\r\n## Tasks\r\n- [ ] One\r\n":                          "make a",
		"**Test commands:**\n- 'make a'\n\nFiles:\n- 'src/b'\n\n- [ ] One\n":                                    "make a",
		"Fix it.\n\nValidation command: 'make a'\n":                                                             "make a",
		`{"qualityGates": ["make b", "npm test passes"], "tasks": [{"title": "One"}]}`:                          "make b",

		listing("- 'make a' - runs 'b'\n- **Web:** 'make b' and 'make c'\n- Run 'make a'\n- go test ./..."):            "make a; make b; make c; go test ./...",
		listing("'''bash\n# first\nmake a # quick\npytest <file>\ncd web\nnpm test \\\n  --silent\n'''\nThat is all."): "make a; cd web && npm test --silent",
		listing("'''console\n$ make a\nok all\n'''\n### Types\n'''ts\nlet b\n'''\n- 'tsc'\n## Notes\n- 'make c'"):      "make a; tsc",

		listing("- [lint command]\n- '<your test command>'\n- 'pytest path/to/test.py'\n- 'TBD'\n- 'make {target}'"):                      "",
		listing("- make sure that it works\n- Check 'a' by hand\n- 'README.md' is current\n- Never: 'make clean'\n<!--\n- 'make a'\n-->"): "",
		"### Task 1: One\n#### Validation Commands\n- 'make a'\n### Task 2: Two\n":                                                        "",
		"## Phase 1\n- [ ] One\n## Phase 2\n- [ ] Two\n### Validation Commands\n- 'make a'\n":                                             "",
		"- [ ] One\n\n''''\n## Validation Commands\n- 'make a'\n''''\n":                                                                   "",
	} {
		root := t.TempDir()
		if err := os.WriteFile(filepath.Join(root, "plan"), []byte(strings.ReplaceAll(text, "'", "`")), 0o644); err != nil {
			t.Fatal(err)
		}
		loaded, err := plan.Load(plan.Source{Root: root, Path: "plan"})
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		if got := strings.Join(loaded.Commands, "; "); got != want {
			t.Errorf("%q:\ngot %q, want %q", text, got, want)
		}
	}
}
