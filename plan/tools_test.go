package plan

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEachToolsPlanIsFoundWhereItKeepsIt(t *testing.T) {
	const list, sprint = `[{"title": "A"}]`, "development_status:\n  1-1-a: backlog\n"
	root := t.TempDir()
	var want []string
	for _, file := range [][2]string{
		{"openspec/changes/cart/tasks.md", "- [ ] 1.1 A"},
		{"feature_list.json", list},
		{".chief/prds/main/prd.json", list},
		{".taskmaster/tasks/tasks.json", list},
		{"backlog/tasks/task-1.md", backlogTask(1, "A", false)},
		{".cursor/plans/a.plan.md", "---\ntodos:\n- content: A\n---\n"},
		{".planning/phases/01-cart/01-01-PLAN.md", "<task>\n<name>A</name>\n</task>"},
		{"_bmad-output/implementation-artifacts/sprint-status.yaml", sprint},
		{"docs/plans/cart.md", "### Task 1: A"},
	} {
		put(t, root, file[0], file[1])
		want = append(want, strings.TrimSuffix(file[0], "/task-1.md"))
	}
	put(t, root, ".chief/prds/main/prd.md", "### US-1: A")
	put(t, root, "openspec/changes/archive/old/tasks.md", "- [ ] A")
	put(t, root, "docs/plans/design.md", "# Design\nWords.")
	equal(t, discovered(t, root, root, ""), want)
}

func TestABacklogKeepsItsOrderAndItsOldIDsAsSpecs(t *testing.T) {
	src := Source{Root: t.TempDir(), Path: "tasks"}
	put(t, src.Root, "tasks/task-1 - A.md", "---\nid: TASK-1\ntitle: A: one\nstatus: 'To Do'\ndependencies:\n  - task-2\n  - task-9\n---\n")
	put(t, src.Root, "tasks/task-2 - B.md", "---\nid: TASK-2\ntitle: >-\n  B\n  wraps\nstatus: Frozen\n---\n")
	put(t, src.Root, "tasks/task-3 - C.md", "---\nid: TASK-3\ntitle: C\nstatus: Done\npriority: high\n---\n")
	p := load(t, src)
	equal(t, summary(p), "+TASK-3=C | TASK-2=B wraps | TASK-1=A: one")
	contains(t, p.Doubts[0], `"Frozen"`)
	src.Format = Specs
	check(t, Mark(src, "task-1 - A", true))
	contains(t, read(t, src.Root, "tasks/task-1 - A.md"), "status: 'Done'\n")
}

func TestABacklogGoesByItsBoard(t *testing.T) {
	src := Source{Root: t.TempDir(), Path: "backlog/tasks"}
	put(t, src.Root, "backlog/tasks/task-1.md", "---\nid: task-1\ntitle: A\nstatus: Implemented\n---\n")
	put(t, src.Root, "backlog/tasks/task-2.md", "---\nid: task-2\ntitle: B\nstatus: Ready\nordinal: 2000\n---\n")
	put(t, src.Root, "backlog/tasks/task-3.md", "---\nid: task-3\ntitle: C\nstatus: Ready\nordinal: 1500.5\n---\n")
	put(t, src.Root, "backlog/config.yml", "default_assignee: @me\nstatuses: [\"Ready\", \"Implemented\", \"Shipped\"]\n")
	p := load(t, src)
	equal(t, summary(p), "task-3=C | task-2=B | +task-1=A")
	contains(t, p.Doubts[0], `"Implemented", which counts as done although the board goes on to "Shipped"`)
	check(t, Mark(src, "task-2", true))
	contains(t, read(t, src.Root, "backlog/tasks/task-2.md"), "status: Shipped\n")

	put(t, src.Root, "backlog/config.yml", "statuses:\n  - Ready\n  - Live\n")
	contains(t, load(t, src).Doubts[0], "no status that Ralph knows as done")
}

func TestABMADStoryReachesTheAgentAndIsMarkedInBothFiles(t *testing.T) {
	const story = "# Story 1.1: Cart\n\nStatus: ready-for-dev\n\n## Acceptance Criteria\n1. It sums\n\n## Tasks\n- [ ] Add it\n"
	root := t.TempDir()
	storyPath := put(t, root, "out/stories/1-1-cart.md", story).Path
	put(t, root, "planning-artifacts/epics.md", "x")
	src := put(t, root, "out/sprint-status.yaml", "development_status:\n  1-1-cart: ready-for-dev\n")
	p := load(t, src)
	equal(t, p.Tasks[0].Criteria, []string{"It sums"})
	equal(t, p.Files(), []string{src.Path, storyPath})
	equal(t, p.Siblings, []string{"planning-artifacts/epics.md"})
	check(t, Mark(src, "1-1-cart", true))
	equal(t, read(t, src.Path), "development_status:\n  1-1-cart: done\n")
	equal(t, read(t, storyPath), strings.NewReplacer("ready-for-dev", "done", "[ ]", "[x]").Replace(story))
	check(t, Mark(src, "1-1-cart", false))
	equal(t, read(t, storyPath), story)
}

func TestAGSDPlanGetsItsSummaryWithItsLastTask(t *testing.T) {
	src := put(t, t.TempDir(), "01-01-PLAN.md", "<task>\n<name>A</name>\n</task>\n<task>\n<name>B</name>\n</task>\n<output>Write the summary</output>\n")
	summaryPath := filepath.Join(src.Root, "01-01-SUMMARY.md")
	hasSummary := func() bool { _, err := os.Stat(summaryPath); return err == nil }
	equal(t, load(t, src).Context, "")
	check(t, Mark(src, "a", true))
	equal(t, hasSummary(), false)
	check(t, Mark(src, "b", true))
	contains(t, read(t, summaryPath), "- A\n- B\n")
	check(t, Mark(src, "a", false))
	equal(t, hasSummary(), false)
	equal(t, summary(load(t, src)), "A | +B")

	put(t, src.Root, "01-01-SUMMARY.md", "My notes")
	equal(t, summary(load(t, src)), "+A | +B")
	fails(t, Mark(src, "a", false), "move its summary away")
	equal(t, read(t, summaryPath), "My notes")
}

func TestAnOverviewsBoxFollowsTheTasksOfItsSection(t *testing.T) {
	const roadmap = "- [ ] **Phase 1: Cart** - why\n## Phase 1: Cart\n- [ ] A\n- [ ] B\n"
	src := put(t, t.TempDir(), "a.md", roadmap)
	check(t, Mark(src, "a", true))
	contains(t, read(t, src.Path), "- [ ] **Phase")
	check(t, Mark(src, "b", true))
	equal(t, read(t, src.Path), strings.ReplaceAll(roadmap, "[ ]", "[x]"))
	check(t, Mark(src, "a", false))
	contains(t, read(t, src.Path), "- [ ] **Phase")
}

func TestAnOpenSpecChangeBringsItsProposalAndDesign(t *testing.T) {
	root := t.TempDir()
	put(t, root, "cart/proposal.md", "People lose items.")
	put(t, root, "cart/design.md", "Use a cookie.")
	put(t, root, "cart/specs/cart/spec.md", "x")
	p := load(t, put(t, root, "cart/tasks.md", "- [ ] 1.1 Keep items"))
	equal(t, p.Siblings, []string{"cart/design.md", "cart/proposal.md", "cart/specs"})
	copied := load(t, put(t, t.TempDir(), "cart/tasks.md", "- [x] 1.1 Keep items"))
	copied.StandFor(p)
	contains(t, copied.Context, "People lose items.", "Use a cookie.")
}

func FuzzAMarkInFrontMatterHoldsOrIsRefused(f *testing.F) {
	f.Add(backlogTask(1, "A", false))
	f.Add("---\r\nid: 1\r\nstatus:\r\n  - x\r\n---\r\n# A\r\nStatus: done")
	f.Add("---\nstatus: \"in progress\" # why\n...\n")
	src := Source{Root: f.TempDir(), Path: "tasks"}
	f.Fuzz(func(t *testing.T, body string) {
		check(t, os.RemoveAll(src.file()))
		file := put(t, src.Root, "tasks/a.md", body)
		p, err := Load(src)
		if err != nil {
			return
		}
		task := p.Tasks[0]
		if err := Mark(src, task.ID, !task.Done); err != nil {
			fails(t, err, "cannot mark this task safely")
			equal(t, read(t, file.Path), body)
			return
		}
		checkMarked(t, src, p.Tasks, task.ID, !task.Done)
	})
}
