package plan

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestABadPlanIsAnErrorThatNamesTheCause(t *testing.T) {
	for _, c := range []struct{ file, body, want string }{
		{"a.md", " \n", "a.md has no tasks: it is empty"},
		{"a.md", "a\x00b", "save it as UTF-8"},
		{"prd.json", "{\n\"tasks\": [{\"title\": \"A\"} {}]}", "prd.json:2:26: broken JSON"},
		{"plan.txt", `{"userStories": [`, "broken JSON"},
		{"prd.json", strings.Repeat("[", 20_000), "too many brackets"},
		{"prd.json", `{"userStories": []}`, "its list is empty"},
		{"prd.json", `{"name": "x"}`, `needs a list under "userStories"`},
		{"prd.json", `[{"passes": false}]`, `prd.json:1:2: this task has nothing to go by`},
		{"prd.json", `[{"id": "A"}, {"id": "A"}]`, `the id "A" is used twice`},
		{"prd.json", `[{"id": "A", "dependsOn": ["Z"]}]`, `A depends on "Z"`},
		{"prd.json", `[{"id": "C", "dependsOn": ["A"]}, {"id": "A", "dependsOn": ["B"]}, {"id": "B", "dependsOn": "A"}]`, "cycle, A → B → A:"},
		{"a.yaml", "tasks:\n  - title: A\n bad: [", "a.yaml: broken YAML: line"},
		{"prd.json", "```json\n[]\n```\nGood luck!\n", "remove the ``` lines"},
		{"a.yaml", "- title: A\n\u00a0\u00a0done: false\n", "no-break space"},
		{"a.jsonl", "{\"id\": 1}\n\n{\"id\" 2}\n", "a.jsonl:3:7: broken JSON"},
		{"a.md", "---\ntodos:\n  - id: a\n   content: [\n---\nText\n", "broken YAML"},
		{"a.yaml", "- title: A\n---\n- title: B\n", "second YAML document"},
		{"a.yaml", "tasks: &a [*a]", "refer to themselves"},
		{"a.md", "## P\n### Task-1: A\n## Q\n### Task-1: B\n", `the id "Task-1" is used twice`},
		{"a.md", "- [ ] T001 A\n- [ ] T001 B\n", `the id "T001" is used twice`},
		{"a.md", "### US-1: A\nDepends on: US-9\n", `US-1 depends on "US-9"`},
	} {
		_, err := Load(put(t, t.TempDir(), c.file, c.body))
		fails(t, err, c.want)
	}
}

func TestAMissingPlanIsNotExist(t *testing.T) {
	_, err := Load(Source{Root: t.TempDir(), Path: "gone.md"})
	equal(t, errors.Is(err, fs.ErrNotExist), true)
	fails(t, err, "gone.md", "ralph plan")
}

func TestTheAgentGetsAllThatThePlanSaysOfATask(t *testing.T) {
	root := t.TempDir()
	put(t, root, "specs/a/spec.md", "x")
	p := load(t, put(t, root, "specs/a/tasks.md", "# Shop\nSee the spec.\n## Phase 1\nThe goal.\n### Code\n"+
		"- [ ]* Search\n  ```go\n  find()\n  ```\n  - [x] ralph_verify(Build) passes\n- [ ] Other\n## Notes\nBe brief.\n"))
	equal(t, p.Tasks[0], Task{
		ID: "search", Title: "Search", Optional: true, Criteria: []string{"ralph_verify(Build) passes"}, Gates: []string{"Build"},
		Body: "# Shop\n\n## Phase 1\nThe goal.\n\n### Code\n\n- (optional) Search\n  ```go\n  find()\n  ```\n  - ralph_verify(Build) passes",
	})
	equal(t, p.Context, "# Shop\nSee the spec.\n\n## Notes\nBe brief.")
	equal(t, p.Siblings, []string{"specs/a/spec.md"})

	p = load(t, put(t, root, "prd.json", `{"project": "Shop", "branch_name": "b", "tasks": [{"title": "A", "acceptance": ["c"], "files": {"new": ["a.go"]}, "passes": false}]}`))
	equal(t, []string{p.Name, p.Branch, p.Tasks[0].Body}, []string{"Shop", "b", "title: A\nacceptance:\n- c\nfiles:\n- new: \n  - a.go"})
	equal(t, p.Tasks[0].Criteria, []string{"c"})
	equal(t, p.Files(), []string{p.Path, filepath.Join(root, "progress.txt")})
}

func TestWhatMayBeMisreadIsSaidFirst(t *testing.T) {
	for body, want := range map[string]string{
		"\x1b[32m- [ ] A\x1b[0m\n- [ ] B\n":                      "a:1 has a terminal's colour codes",
		"Make it faster.":                                        "read as prose",
		"## Overview\nx\n## Acceptance Criteria\n- [ ] a\n":      "read as prose",
		"- [ ] A\n```\n- [ ] B\n":                                "close it with ```",
		"- [ ] A\n## Success criteria\n- [ ] B\n":                `a:3: open boxes that are not run (1, the first "B")`,
		"## Task 1: A\n## Task 2: B\n## Later\n- [ ] C\n":        "--format checklist",
		`[{"title": "A", "passes": false, "status": "done"}]`:    "passes is not true, so it is run",
		`{"tasks": [{"id": 1}], "bugs": [{"id": 2, "done": 0}]}`: `second list, "bugs"`,
	} {
		contains(t, strings.Join(load(t, put(t, t.TempDir(), "a", body)).Notices, "\n"), want)
	}
}

func TestWavesFollowWhatThePlanDeclares(t *testing.T) {
	for body, want := range map[string]string{
		"## A\n- [ ] a\n- [ ] b\n- [x] c\n## B\n- [ ] d\n":                                                   "a b, d",
		"## A\n- [ ] a\n  Depends on: b, a database\n- [ ] b\n## B\n- [ ] c\n":                               "b c, a",
		"## A\n- [ ] T001 a\n- [ ] T002 [P] b\n- [ ] T003 [P] c\n## B\n- [ ] T004 [P] d (depends on T001)\n": "a, b c, d",
		"## Task 1: a\n**Dependencies:**\n- Task 2 (the schema)\n## Task 2: b\n":                             "b, a",
		"tasks:\n- title: a\n- {title: b, parallel_group: 1}\n- {title: c, parallel_group: 1}\n- title: d\n": "a, b c, d",
		`[{"title": "a", "dependsOn": ["c"]}, {"title": "b"}, {"title": "c"}]`:                               "b c, a",
		`[{"title": "a", "dependsOn": ["c"]}, {"title": "b"}, {"title": "c", "done": true}]`:                 "a b",
	} {
		var waves []string
		for _, wave := range load(t, put(t, t.TempDir(), "a", body)).Waves() {
			var titles []string
			for _, task := range wave {
				titles = append(titles, task.Title[:1])
			}
			waves = append(waves, strings.Join(titles, " "))
		}
		equal(t, strings.Join(waves, ", "), want)
	}
}

func TestATaskIsFoundAgainAfterThePlanIsEdited(t *testing.T) {
	root := t.TempDir()
	long := "Write the long and detailed migration guide for "
	src := put(t, root, "a.md", "- [ ] "+long+"users\n- [ ] "+long+"admins\n")
	id := load(t, src).Tasks[0].ID
	put(t, root, "a.md", "- [ ] New\n- [ ] "+long+"admins\n* [ ] "+long+"users.\n")
	check(t, Mark(src, id, true))
	equal(t, read(t, src.Path), "- [ ] New\n- [ ] "+long+"admins\n* [x] "+long+"users.\n")
	fails(t, Mark(src, "gone", true), `no longer has the task "gone"`)
}

func TestAnIDIsTheSameHoweverItsAccentsAreEncoded(t *testing.T) {
	equal(t, titleID("Cafe\u0301 menu"), "caf\u00e9-menu")
}

func TestMarkingKeepsTheLinkTheModeAndBytesThatAreNotUTF8(t *testing.T) {
	root := t.TempDir()
	src := put(t, root, "real.md", "caf\xe9\n\n- [ ] A")
	if runtime.GOOS != "windows" {
		check(t, os.Chmod(src.Path, 0o640))
		check(t, os.Symlink("real.md", filepath.Join(root, "link.md")))
		src.Path = "link.md"
	}
	before, err := os.Stat(filepath.Join(root, "real.md"))
	check(t, err)
	check(t, Mark(src, "a", true))
	after, err := os.Stat(filepath.Join(root, "real.md"))
	check(t, err)
	equal(t, after.Mode(), before.Mode())
	equal(t, read(t, root, "real.md"), "caf\xe9\n\n- [x] A")
}

func TestProseIsDoneOnlyAgainstItsVeryText(t *testing.T) {
	src := Source{Root: t.TempDir(), Text: "[bug] <!-- fix -->\n- [ ] it"}
	p := load(t, src)
	equal(t, p.Format, Prose)
	check(t, Mark(src, p.Tasks[0].ID, true))
	src.Text = crlf(src.Text + "\n")
	equal(t, load(t, src).Tasks[0].Done, true)
	src.Text += "and more"
	equal(t, load(t, src).Tasks[0].Done, false)
}

func TestSpecsRunInNaturalOrderAndAreMarkedBySiblings(t *testing.T) {
	root := t.TempDir()
	put(t, root, "s/10-last.md", "## Overview\nx\n## Acceptance Criteria\n- [ ] a\n- b\n## Out of Scope\n- c\n")
	put(t, root, "s/2-first.MD", "# The first\n")
	put(t, root, "s/2-first.DONE", "")
	put(t, root, "s/README.md", "x")
	src := Source{Root: root, Path: "s"}
	p := load(t, src)
	equal(t, summary(p), "+2-first=The first | 10-last=last")
	equal(t, p.Tasks[1].Criteria, []string{"a", "b"})
	check(t, Mark(src, "10-last", true))
	check(t, Mark(src, "2-first", false))
	equal(t, read(t, root, "s/10-last.done"), "")
	equal(t, summary(load(t, src)), "2-first=The first | +10-last=last")
}

// discovered names the plans that are found, with "!" after a broken one.
func discovered(t *testing.T, root, dir, configured string) []string {
	t.Helper()
	found, err := Discover(root, dir, configured)
	check(t, err)
	var names []string
	for _, f := range found {
		name := f.Source.name()
		if f.Err != nil {
			name += "!"
		}
		names = append(names, name)
	}
	return names
}

func TestDiscoveryFindsPlansAndBrokenPlansButNotProse(t *testing.T) {
	root := t.TempDir()
	for name, body := range map[string]string{
		"app/Todo.md": "- [ ] a", "@fix_plan.md": "- [x] a", ".kiro/specs/x/tasks.md": "- [ ] a", "mine.md": "- [ ] a",
		"prd.json": "{", "PLAN.md": "Ideas.", ".ralph/tasks": "Do it.", ".ralph/config.json": "{", ".ralph/other.json": "{}",
	} {
		put(t, root, name, body)
	}
	equal(t, discovered(t, root, filepath.Join(root, "app"), ""), []string{"app/Todo.md", "prd.json!", "@fix_plan.md", ".kiro/specs/x/tasks.md", ".ralph/tasks"})
	equal(t, discovered(t, root, root, "mine.md"), []string{"mine.md"})
	equal(t, discovered(t, root, root, "typo.md"), []string{"typo.md!"})
}

func TestOldSpecsNeverStandInForANewTask(t *testing.T) {
	root := t.TempDir()
	put(t, root, ".ralph/tasks", "Build it.\r\n")
	written, err := sampleDraft().Write(root, Specs, "Build it.")
	check(t, err)
	src, ok := SpecsOf(root, "Build it.\n")
	equal(t, ok, true)
	equal(t, src, written)
	equal(t, discovered(t, root, root, ""), []string{".ralph/specs"})

	put(t, root, ".ralph/tasks", "Build another.")
	equal(t, discovered(t, root, root, ""), []string{".ralph/tasks"})
	_, err = sampleDraft().Write(root, Specs, "Build another.")
	check(t, err)
	equal(t, discovered(t, root, root, ""), []string{".ralph/specs-2"})
}
