package permit

import "testing"

func TestOnlyAFileThatTheTextSaysToDeleteIsNamed(t *testing.T) {
	for text, verdicts := range map[string]map[string]bool{
		"Delete the dead file app.txt":                            {"app.txt": true, "src/app.txt": true, "my-app.txt": false},
		"Remove `src/a.go`, b.go and c.go. Keep d.go":             {"src/a.go": true, "b.go": true, "c.go": true, "d.go": false, "a.go": false},
		"Delete x.txt and update README.md":                       {"x.txt": true, "README.md": false},
		"Move util.py to lib/helpers.py":                          {"util.py": true, "lib/helpers.py": false},
		"Replace Makefile with a justfile":                        {"Makefile": true, "justfile": false},
		"Get rid of the legacy/ folder":                           {"legacy/a/b.js": true, "legacy.js": false},
		"Drop the vendor directory":                               {"vendor/a.go": true},
		"Remove docs/*.rst":                                       {"docs/a.rst": true, "docs/a.md": false},
		"Delete these files:\n\n- a.txt\n* b.txt\nEdit:\n- c.txt": {"a.txt": true, "b.txt": true, "c.txt": false},
		"Criteria:\n- old.js and older.js are deleted":            {"old.js": true, "older.js": true},
		"Remove the debug print from app.txt":                     {"app.txt": false},
		"Remove unused imports in a.go":                           {"a.go": false},
		"Remove app.txt's header":                                 {"app.txt": false},
		"Remove the app.go import, and the `b.go` call":           {"app.go": false, "b.go": false},
		"Delete a.go since nothing calls it":                      {"a.go": true},
		"Remove tests that are flaky":                             {"tests/a.py": false},
		"Do not delete app.txt, and never move b.txt":             {"app.txt": false, "b.txt": false},
		"The banner in a.go is removed":                           {"a.go": false},
		"Remove the warning from these:\n- a.go":                  {"a.go": false},
	} {
		named := deletionsNamedIn(text)
		for file, want := range verdicts {
			if named.include(file) != want {
				t.Errorf("%q names %q, so %s is not %v", text, named, file, want)
			}
		}
	}
}
