package plan

import (
	"strings"
	"testing"
)

func TestStateThatAReadingPassesOverIsADoubt(t *testing.T) {
	const table = "| ID | Task | Status |\n|-|-|-|\n"
	for body, want := range map[string]string{
		`[{"title": "A", "status": "frozen"}]`:                                 `"A" has the status "frozen"`,
		`[{"title": "A", "passes": true, "status": "todo"}]`:                   "passes is true, so it is not run",
		`{"tasks": [{"id": 1}], "v2": {"tasks": [{"done": false}]}}`:           `second list, "v2"`,
		"development_status:\n  1-1-a: frozen\n":                               `the status "frozen"`,
		table + "| 1 | A | Frozen |\n":                                         `a:3: "A" has the status "Frozen"`,
		"## Task 1: A\nStatus: frozen\n":                                       `a:2: "A" has the status "frozen"`,
		"## Task 1: A\nStatus: open\n- [x] a\n":                                "its other marks say that it is done",
		"## Task 1: A\n## Task 2: B\n## Later\n- [ ] C\n":                      "outside the task sections",
		"## Kazi 1: A\n- [ ] a\n## Kazi 2: B\n- [ ] b\n":                       "--format headings",
		"- [ ] A\n- [o] B\n":                                                   "a:2 has the mark [o]",
		"- [DONE] A\n- [TODO] B\n":                                             "a:1 has the mark [DONE]",
		"- [ ] A\n\n" + table + "| 1 | B | Todo |\n":                           "--format table",
		"- [ ] A\n\n" + table + "| 1 | A | Done |\n":                           `a table has "A" as done`,
		"## Phase 1 (done)\n- [ ] A\n":                                         "line 1 has its section as done",
		"- [x] Phase 1\n## Phase 1\n- [ ] A\n":                                 "line 1 has its section as done",
		"| Phase | Status |\n|-|-|\n| 1. A | Done |\n## Phase 1: a\n- [ ] A\n": "line 3 has its section as done",
		"## Phase 1 ✅\n### Task 1: A\n":                                        "line 1 has its section as done",
		"`[~]` = in progress\n- [~] A\n":                                       "write [-] instead",
		"## Task 1: A (mostly done)\n":                                         "may say that it is done",
		table + "| 1 | A | Todo |\n\n| Item | Status |\n|-|-|\n| B | Todo |\n": "a second table",
		"---\nstatus: completed\n---\n- [ ] A\n":                               "in its front matter",
		"---\ntitle: A\nstatus: Done\n---\nText\n":                             "in its front matter",
		"- [ ] A\n```\n- [ ] B\n":                                              "close it with ```",
	} {
		contains(t, strings.Join(load(t, put(t, t.TempDir(), "a", body)).Doubts, "\n"), want)
	}
}

func TestOrdinaryPlansRaiseNoDoubt(t *testing.T) {
	for _, body := range []string{
		"## Week 1\n- [ ] A\n## Week 2\n- [ ] B\n- [1] A footnote\n- [the guide](g.md) applies\n",
		"## 1. Setup\n- [ ] 1.1 A\n## 2. Build\n- [ ] 2.1 B\n",
		"## ✅ Basics\n- [ ] A\n## Success criteria\n- [ ] B\n```\nmake\n",
		"- [ ] A\n\n| Phase | Status |\n|-|-|\n| 1 | Todo |\n",
		"## Task 1: A\nStatus: 404\n## Final verification\n- [ ] It builds\n",
		"# Design\n## Option 1: A\n## Option 2: B\n",
		`{"tasks": [{"id": 1}], "archive": [{"id": 2, "done": true}]}`,
	} {
		equal(t, load(t, put(t, t.TempDir(), "a", body)).Doubts, nil)
	}
}

func TestATextThatStartsWithABoxIsAChecklist(t *testing.T) {
	src := Source{Root: t.TempDir(), Text: "- [ ] One"}
	equal(t, summary(load(t, src)), "One")
	src.Format = Prose
	equal(t, load(t, src).Format, Prose)
}
