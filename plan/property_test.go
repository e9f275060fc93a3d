package plan

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// planWriter writes plans of one format, so that a property can say what a marked file must be.
type planWriter struct {
	file, head, tail string
	task             func(n int, title string, done bool) string
}

var writers = []planWriter{
	{"checklist.md", "# Plan\n\n", "", func(n int, title string, done bool) string {
		box := "[ ]"
		if done {
			box = "[x]"
		}
		return fmt.Sprintf("- %s %s %d\n  Some text.\n  - %[1]s A step\n", box, title, n)
	}},
	{"headings.md", "# Plan\n\n", "", func(n int, title string, done bool) string {
		status := "todo"
		if done {
			status = "done"
		}
		return fmt.Sprintf("### US-%d: %s\n**Status:** %s\n- A criterion\n\n", n, title, status)
	}},
	{"prd.json", "{\"userStories\": [\n", "]}", func(n int, title string, done bool) string {
		return fmt.Sprintf("  {\"id\": \"US-%d\", \"title\": %q, \"acceptanceCriteria\": [\"A criterion\"], \"priority\": 1, \"passes\": %t},\n", n, title, done)
	}},
	{"tasks.yaml", "tasks:\n", "", func(n int, title string, done bool) string {
		return fmt.Sprintf("  - title: \"%s %d\"\n    completed: %t # note\n", title, n, done)
	}},
	{"table.md", "# Plan\n\n| ID | Task | Status |\n|---|---|---|\n", "", func(n int, title string, done bool) string {
		return fmt.Sprintf("| T-%d | %s | %s |\n", n, title, pick(done, "Done", "Todo"))
	}},
	{"cursor.plan.md", "---\nname: Plan\ntodos:\n", "---\n\n# Plan\n", func(n int, title string, done bool) string {
		return fmt.Sprintf("  - id: t%d\n    content: \"%s\"\n    status: %s\n", n, title, pick(done, "completed", "pending"))
	}},
	{"sprint-status.yaml", "development_status:\n  epic-1: in-progress\n", "", func(n int, title string, done bool) string {
		return fmt.Sprintf("  \"1-%d-%s\": %s\n", n, title, pick(done, "done", "backlog"))
	}},
	{"tasks.json", "{\"master\": {\"tasks\": [\n", "]}}", func(n int, title string, done bool) string {
		return fmt.Sprintf("  {\"id\": %d, \"title\": %q, \"status\": %q, \"subtasks\": [{\"id\": 1, \"status\": %[3]q}]},\n", n, title, pick(done, "done", "pending"))
	}},
	{"tasks.jsonl", "", "", func(n int, title string, done bool) string {
		return fmt.Sprintf("{\"id\": %d, \"title\": %q, \"done\": %t}\n", n, title, done)
	}},
	{"aufgaben.md", "# Plan\n\n", "", func(n int, title string, done bool) string {
		return fmt.Sprintf("## Aufgabe %d: %s\n- %s Ein Schritt\n\n", n, title, bracketBox(done))
	}},
}

func pick(done bool, ifDone, ifOpen string) string {
	if done {
		return ifDone
	}
	return ifOpen
}

func backlogTask(n int, title string, done bool) string {
	const text = "---\nid: TASK-%d\ntitle: \"%s\"\nstatus: %s\nassignee: @me\ndependencies: []\n---\n\n## Acceptance Criteria\n- %s #1 A criterion\n"
	return fmt.Sprintf(text, n, title, pick(done, "Done", "To Do"), bracketBox(done))
}

func TestMarkingABacklogTaskChangesOnlyItsMarks(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		saving := savings[rapid.SampledFrom([]string{"plain", "CRLF", "BOM", "UTF-16"}).Draw(t, "saving")]
		title := rapid.StringMatching(`A[a-cé日🙂 :#*'{}]{0,12}z`).Draw(t, "title")
		done := rapid.Bool().Draw(t, "done")
		src := Source{Root: scratch(t), Path: "tasks"}
		file := put(t, src.Root, "tasks/task-1.md", saving.save(backlogTask(1, title, done)))
		tasks := load(t, src).Tasks
		for range 2 {
			done = !done
			tasks[0].Done = done
			check(t, Mark(src, "TASK-1", done))
			equal(t, read(t, file.Path), saving.back(backlogTask(1, title, done)))
			equal(t, load(t, src).Tasks, tasks)
		}
	})
}

func scratch(t *rapid.T) string {
	dir, err := os.MkdirTemp("", "plan")
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func TestMarkingChangesOnlyTheMarkAndCanBeTakenBack(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		writer := writers[rapid.IntRange(0, len(writers)-1).Draw(t, "format")]
		saving := savings[rapid.SampledFrom([]string{"plain", "CRLF", "BOM", "UTF-16"}).Draw(t, "saving")]
		titles := rapid.SliceOfN(rapid.StringMatching(`A[a-cé日🙂 :#*'{}]{0,12}z`), 2, 6).Draw(t, "titles")
		done := rapid.SliceOfN(rapid.Bool(), len(titles), len(titles)).Draw(t, "done")
		file := func() string {
			body := writer.head
			for i, title := range titles {
				body += writer.task(i, title, done[i])
			}
			return body + writer.tail
		}
		src := put(t, scratch(t), writer.file, saving.save(file()))
		tasks := load(t, src).Tasks
		equal(t, len(tasks), len(titles))
		i := rapid.IntRange(0, len(titles)-1).Draw(t, "task")
		for range 2 {
			done[i] = !done[i]
			tasks[i].Done = done[i]
			check(t, Mark(src, tasks[i].ID, done[i]))
			equal(t, read(t, src.Path), saving.back(file()))
			equal(t, load(t, src).Tasks, tasks)
		}
	})
}

func TestADraftReadsBackTheSameInEveryFormat(t *testing.T) {
	t.Parallel()
	awkward := rapid.SampledFrom([]string{"", "Plain words", "### Task 9: no", "- [x] no", "```", "<!--", "Status: done", "Depends on: US-77", "a | status | done", "---"})
	text := rapid.Map(rapid.SliceOfN(awkward, 0, 3), func(lines []string) string { return strings.Join(lines, "\n") })
	words := rapid.StringMatching(`[A-C][a-cé:]{1,5}( [a-c&<"]{1,5}){0,14}`)
	rapid.Check(t, func(t *rapid.T) {
		var d Draft
		idPattern := rapid.SampledFrom([]string{"US-%03d", "S%d"}).Draw(t, "ids")
		needs := make([][]int, rapid.IntRange(1, 4).Draw(t, "stories"))
		for i := range needs {
			s := Story{ID: fmt.Sprintf(idPattern, i), Title: words.Draw(t, "title"), Description: text.Draw(t, "description"), Notes: text.Draw(t, "notes"),
				AcceptanceCriteria: rapid.SliceOfN(words, 1, 3).Draw(t, "criteria"), Priority: -i}
			for j := range i {
				if rapid.Bool().Draw(t, "needs") {
					needs[i] = append(needs[i], j)
					s.DependsOn = append(s.DependsOn, fmt.Sprintf(idPattern, j))
				}
			}
			d.UserStories = append(d.UserStories, s)
		}
		src, err := d.Write(scratch(t), rapid.SampledFrom([]Format{PRD, Headings, Checklist, Specs}).Draw(t, "format"), "")
		check(t, err)
		p := load(t, Source{Root: src.Root, Path: src.Path})
		equal(t, p.Format, src.Format)
		equal(t, len(p.Tasks), len(needs))
		for i, task := range p.Tasks {
			equal(t, task.Title, d.UserStories[i].Title)
			equal(t, task.Criteria, d.UserStories[i].AcceptanceCriteria)
			var want []string
			for _, j := range needs[i] {
				want = append(want, p.Tasks[j].ID)
			}
			equal(t, task.DependsOn, want)
		}
	})
}

func FuzzATaskIsRecordedWhateverProgressHolds(f *testing.F) {
	f.Add(emptyProgress, "Use make")
	f.Add("```", "a")
	f.Add("<pre>\r## Completed\r", "a")
	f.Add("## Completed\r\n- [x] Old\r\n## Learnings\n- a\n```", "a")
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, progress, text string) {
		put(t, root, "PROGRESS.md", progress)
		src := Source{Root: root, Text: text}
		p, err := Load(src)
		if err != nil {
			return
		}
		check(t, Record(src, p, Entry{Task: p.Tasks[0], Done: true, Summary: text, Learnings: []string{text}}, "full"))
		equal(t, load(t, src).Tasks[0].Done, true)
	})
}
