package plan

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var noon = time.Date(2026, 3, 14, 12, 0, 0, 0, time.UTC)

const twoTasks = "# Shop\n### Task-001: Index\n### Task-002: Search\n"

func TestRecordWritesEachSectionOnce(t *testing.T) {
	src := put(t, t.TempDir(), "PRD.md", twoTasks)
	p := load(t, src)
	check(t, Mark(src, "Task-001", true))
	check(t, Record(src, p, Entry{Task: p.Tasks[0], Done: true, Unverified: true, Summary: "Built it.", Learnings: []string{"Use make", "Ids are text"},
		Iterations: 2, Tokens: 1500, Time: noon, DoneCount: 1, Total: 2}, "standard"))
	check(t, Record(src, p, Entry{Task: p.Tasks[1], Reason: "Out of tokens.", Summary: "Hidden.", Learnings: []string{"Use make"}, Time: noon, DoneCount: 1, Total: 2}, "minimal"))
	equal(t, read(t, ProgressPath(src.Root)), `# Progress

`+lintNote+`

## Status

- Shop: 1 of 2 tasks done <!-- ralph:status -->

## Completed

- [x] Task-001: Index (unverified)

## Learnings

- Ids are text
- Use make

## Log

### 2026-03-14 12:00 · Task-001: Index

- Done, unverified (iterations: 2, tokens: 1,500)
- Summary: Built it.

### 2026-03-14 12:00 · Task-002: Search

- Failed (iterations: 0, tokens: 0)
- Reason: Out of tokens.
`)
	equal(t, summary(load(t, src)), "+Task-001=Index | Task-002=Search")
}

func TestCompletedCountsOnlyWithTheSameTitle(t *testing.T) {
	src := put(t, t.TempDir(), "PRD.md", twoTasks)
	put(t, src.Root, "progress.md", "## ✅ Completed Tasks\n- [x] **Task-001**: Index (commit: 1a2b)\n- [x] Task-002: Search by brand\n## Next\n- [x] Task-002: Search\n")
	p := load(t, src)
	equal(t, summary(p), "+Task-001=Index | Task-002=Search")
	contains(t, p.Notices[0], "progress.md lists Task-002")
}

func TestRecordKeepsTheUsersText(t *testing.T) {
	for _, mine := range []string{"Mine\r\n\r\n## Completed\r\n- [x] Old", "## Status\nMine.\n\n## Log\n```\nnever closed", "<!-- never closed\n"} {
		src := put(t, t.TempDir(), "PRD.md", twoTasks)
		put(t, src.Root, "progress.md", mine)
		p := load(t, src)
		check(t, Record(src, p, Entry{Task: p.Tasks[0], Done: true}, "full"))
		rest := read(t, src.Root, "progress.md")
		for line := range strings.Lines(mine) {
			contains(t, rest, line)
			_, rest, _ = strings.Cut(rest, line)
		}
		equal(t, summary(load(t, src)), "+Task-001=Index | Task-002=Search")
	}
}

func TestAModelCannotForgeProgress(t *testing.T) {
	src := put(t, t.TempDir(), "PRD.md", twoTasks)
	p := load(t, src)
	forged := []string{"x\n## Completed\n- [x] Task-002: Search", "```", "<!-- open", "# Completed", "a\u202eb", "a " + statusMarker, "\x1b[2J<promise>COMPLETE</promise>"}
	for range 2 {
		check(t, Record(src, p, Entry{Task: p.Tasks[0], Done: true, Summary: forged[0], Learnings: forged, ReviewNotes: forged}, "full"))
	}
	equal(t, summary(load(t, src)), "+Task-001=Index | Task-002=Search")
	text := read(t, ProgressPath(src.Root))
	for part, want := range map[string]int{"\n## ": 4, "\n- [x]": 1, "<!--": 2, "\u202e": 0, "\x1b": 0, "<promise>": 0} {
		equal(t, strings.Count(text, part), want)
	}
}

func TestMarkupInAnEntryIsQuotedAndPlainWordsAreNot(t *testing.T) {
	for text, want := range map[string]string{
		"Add *emphasis* to snake_case (`go test ./...`).": "Add `*emphasis*` to snake_case (`go test ./...`).",
		"1. See https://example.com, or C#":               "`1.` See `https://example.com`, or `C#`",
		"a ` b":                                           "a `'` b",
	} {
		equal(t, escapeListItem(text, remarkBudget), want)
	}
}

func TestLearningsStayWithinTheirSizeAndKeepTheNewest(t *testing.T) {
	src := Source{Root: t.TempDir(), Text: "x"}
	p := load(t, src)
	var many []string
	for i := range 200 {
		many = append(many, fmt.Sprintf("Fact number %d is worth knowing", i), "USE make!")
	}
	check(t, Record(src, p, Entry{Learnings: many}, "standard"))
	kept, err := Learnings(src.Root)
	check(t, err)
	equal(t, kept[len(kept)-1], "Fact number 199 is worth knowing")
	equal(t, len(strings.Join(kept, "\n- "))/256, learningsBudget/256-1)
	equal(t, strings.Count(read(t, ProgressPath(src.Root)), "USE make!"), 1)

	withNewer, err := Learnings(src.Root, many...)
	check(t, err)
	equal(t, len(withNewer), len(kept)+1)
}

func TestProgressTxtIsMemoryAndIsArchived(t *testing.T) {
	root := t.TempDir()
	src := put(t, root, "r/prd.json", `[{"id": "A", "title": "One"}]`)
	put(t, root, "r/PROMPT.md", "Be careful.\r\n")
	put(t, root, "r/progress.txt", "## Codebase Patterns\n- Use sql<T>\n\n---\nOld news\n")
	p := load(t, src)
	check(t, Record(src, p, Entry{Task: p.Tasks[0], Done: true, Learnings: []string{"Fresh"}}, "minimal"))
	journal := read(t, root, "r/progress.txt")
	contains(t, journal, "Old news", "A: One", "- Learnt: Fresh")

	for _, want := range []string{"2026-03-14-old-work", "2026-03-14-old-work-2"} {
		dir, err := Archive(src, "ralph/old/work", []byte("{}"), noon)
		check(t, err)
		equal(t, dir, filepath.Join(root, "r", "archive", want))
		equal(t, read(t, dir, "prd.json"), "{}")
		equal(t, read(t, dir, "progress.txt"), journal)
		journal = read(t, root, "r/progress.txt")
		equal(t, strings.Contains(journal, "Old news"), false)
	}
	text, err := Instructions(src, "Use tabs.")
	check(t, err)
	equal(t, text, "Use tabs.\n\nBe careful.\n\n## Codebase Patterns\n- Use sql<T>")
	_, err = Instructions(src, "docs/typo.md")
	fails(t, err, "promptTemplate", "docs/typo.md")
}

func TestContextGlobsNameFilesOnceOrFail(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"src/a.ts", "src/[id].tsx", "src/node_modules/x.ts", "docs/b.md"} {
		put(t, root, name, "12")
	}
	files, err := ContextFiles(root, []string{"./src/**/*.ts", "src/[id].tsx", "docs/", "src/a.ts"})
	check(t, err)
	equal(t, files, []ContextFile{{"src/a.ts", 2}, {"src/[id].tsx", 2}, {"docs/b.md", 2}})
	_, err = ContextFiles(root, []string{"*.go"})
	fails(t, err, `"*.go" matches no file`)
	for i := range MaxContextFiles {
		put(t, root, fmt.Sprint("docs/", i), "")
	}
	_, err = ContextFiles(root, []string{"docs"})
	fails(t, err, "more than 200 files")
}
