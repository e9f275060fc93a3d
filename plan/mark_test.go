package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// statusPlans give, for each format, a task in every status that the format can hold.
// In each, %[1]d stands for the task's number.
var statusPlans = []struct {
	file, head, tail string
	tasks            []string
}{
	{file: "checklist.md", tasks: []string{
		"- [ ] Item %[1]d\n", "- [x] Item %[1]d\n", "- [X] Item %[1]d\n", "- [-] Item %[1]d\n", "- [~] Item %[1]d\n",
		"- [ ] ~~Item %[1]d~~\n", "- [x] ~~Item %[1]d~~\n", "- [ ]* Item %[1]d\n", "- [✅] Item %[1]d\n",
		"- [~] Item %[1]d\n  - [ ] Step\n  - [~] Cut step\n",
	}},
	{file: "glyphs.md", tail: "- ☐ Last\n", tasks: []string{
		"- ☐ Item %[1]d\n", "- ✅ Item %[1]d\n", "- 🚧 Item %[1]d\n", "- 🚫 Item %[1]d\n",
	}},
	{file: "stages.md", head: "## Stage 1\n", tail: "## Stage 2\n- Last\n", tasks: []string{
		"- Item %[1]d\n", "- ~~Item %[1]d~~\n",
	}},
	{file: "headings.md", head: "# Plan\n", tail: "## US-99: Last\n", tasks: []string{
		"## Task-%[1]d: Item\n", "## ~~Task-%[1]d: Item~~\n", "## US-%[1]d: ~~Item~~\n- [ ] Step\n", "## [~] US-%[1]d: Item\n",
		"## US-%[1]d: Item (skipped)\n", "## 🚫 US-%[1]d: Item\n", "## US-%[1]d: Item ✅\n", "## US-%[1]d: Item\n- [x] Step\n",
		"## US-%[1]d: Item\n- [~] Step\n", "## US-%[1]d: Item\nStatus: won't do\n", "## US-%[1]d: Item\nStatus: In Progress\n",
		"## US-%[1]d: Item (done)\nStatus: cancelled\n", "## US-%[1]d: Item\n### Status\nDeferred\n", "## US-%[1]d: Item\nPasses: no\n",
		"## Next\n- [~] US-%[1]d: Item\n## US-%[1]d: Item\n", "## Next\n- [ ] ~~US-%[1]d: Item~~\n## US-%[1]d: Item\n",
	}},
	{file: "prd.json", head: `{"tasks": [`, tail: "]}", tasks: []string{
		`"Item %[1]d",`, `{"id": %[1]d},`, `{"id": %[1]d, "passes": true},`, `{"id": %[1]d, "passes": false, "optional": true},`,
		`{"id": %[1]d, "status": "cancelled"},`, `{"id": %[1]d, "status": "shipped"},`, `{"id": %[1]d, "status": "someday"},`,
		`{"id": %[1]d, "status": 0},`, `{"id": %[1]d, "status": null},`, `{"id": %[1]d, "done": "2025-01-31"},`,
		`{"id": %[1]d, "passes": false, "status": "skipped"},`, `{"id": %[1]d, "passes": "skipped", "status": "done"},`,
	}},
	{file: "tasks.yaml", head: "tasks:\n", tasks: []string{
		"- Item %[1]d\n", "- id: %[1]d\n", "- id: %[1]d\n  done: yes\n", "- id: %[1]d\n  done:\n", "- id: %[1]d\n  status: wontfix\n",
		"- {id: %[1]d, status: 'In review'}\n", "- id: %[1]d\n  status: ✅\n", "- id: %[1]d\n  completed: false\n  status: dropped\n",
	}},
}

// checkMarked fails unless the plan now has one task done as asked, and all the others as they were.
func checkMarked(t failer, src Source, before []Task, id string, done bool) {
	t.Helper()
	after := load(t, src).Tasks
	equal(t, len(after), len(before))
	for i, task := range after {
		if before[i].ID != id {
			equal(t, task, before[i])
			continue
		}
		equal(t, task.ID, id)
		equal(t, task.Done, done)
	}
}

func TestATaskOfEveryStatusCanBeMarkedInEveryFormat(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		format := rapid.SampledFrom(statusPlans).Draw(t, "format")
		var body strings.Builder
		for i, task := range rapid.SliceOfN(rapid.SampledFrom(format.tasks), 1, 4).Draw(t, "tasks") {
			fmt.Fprintf(&body, task, i+1)
		}
		src := put(t, scratch(t), format.file, format.head+body.String()+format.tail)
		for _, done := range rapid.SliceOfN(rapid.Bool(), 1, 4).Draw(t, "marks") {
			before := load(t, src).Tasks
			id := rapid.SampledFrom(before).Draw(t, "task").ID
			check(t, Mark(src, id, done))
			checkMarked(t, src, before, id, done)
		}
	})
}

func TestADroppedTaskCanBeMarkedDone(t *testing.T) {
	src := put(t, t.TempDir(), "a.md", "- [~] One\n- [ ] Two\n")
	check(t, Mark(src, "one", true))
	equal(t, read(t, src.Path), "- [x] One\n- [ ] Two\n")
}

func TestAMarkThatWouldNotReadBackIsRefusedAndChangesNothing(t *testing.T) {
	for _, c := range []struct{ file, body, id, want string }{
		{"a.md", "- [ ](one)\n- [ ] Two\n", "one", "a.md:1: cannot mark this task safely, as the plan would have other tasks"},
		{"a.md", "## Stage 1\n- 1 a\n## Stage 2\n- 1 a (b)\n", "1-a-b", `"1 a" would change too`},
		{"a.yaml", "- {id: A, done: &no false}\n- {id: B, done: *no}\n", "A", "cannot mark this task safely"},
		{"PROGRESS.md", "Write it down.\n", "", "cannot mark this task safely"},
	} {
		src := put(t, t.TempDir(), c.file, c.body)
		if c.id == "" {
			c.id = load(t, src).Tasks[0].ID
		}
		fails(t, Mark(src, c.id, true), c.want)
		equal(t, read(t, src.Path), c.body)
		files, err := os.ReadDir(src.Root)
		check(t, err)
		equal(t, len(files), 1)
	}
}

func TestATickInTextThatIsNoFileCannotBeTakenBack(t *testing.T) {
	src := Source{Root: t.TempDir(), Text: "- [x] One\n- [~] Two\n", Format: Checklist}
	fails(t, Mark(src, "one", false), `the state of "One" would not change`, "--file")
	before := load(t, src).Tasks
	check(t, Mark(src, "two", true))
	checkMarked(t, src, before, "two", true)
}

// FuzzAMarkHoldsOrIsRefused also finds panics in the readers.
func FuzzAMarkHoldsOrIsRefused(f *testing.F) {
	for _, shape := range shapes {
		f.Add(shape.body, hasYAMLExtension(shape.file), uint8(1))
	}
	for _, format := range statusPlans {
		for _, task := range format.tasks {
			f.Add(format.head+fmt.Sprintf(task, 1)+format.tail, hasYAMLExtension(format.file), uint8(0))
		}
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, body string, isYAML bool, which uint8) {
		check(t, os.RemoveAll(filepath.Join(root, "PROGRESS.md")))
		name := "a"
		if isYAML {
			name = "a.yaml"
		}
		src := put(t, root, name, body)
		p, err := Load(src)
		if err != nil {
			return
		}
		task := p.Tasks[int(which)%len(p.Tasks)]
		for _, done := range []bool{!task.Done, task.Done} {
			before := load(t, src).Tasks
			text := read(t, src.Path)
			if err := Mark(src, task.ID, done); err != nil {
				fails(t, err, "cannot mark this task safely")
				equal(t, read(t, src.Path), text)
				equal(t, load(t, src).Tasks, before)
				return
			}
			checkMarked(t, src, before, task.ID, done)
		}
	})
}
