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
		titles := rapid.SliceOfN(rapid.StringMatching(`A[a-cé日🙂 :#*'{}]{0,12}z`), 1, 6).Draw(t, "titles")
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
