package plan

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// shapes are plans as people write them. marked is the file once its first open
// task is done, given as old → new; "" says that only PROGRESS.md changes.
var shapes = []struct {
	name, file, body string
	format           Format
	tasks, marked    string
}{
	{"bullets of every kind", "a.md", "* [X] One\n+ [ ] Two\n\t- [ ] Part\n1. [ ] Three\n2) [ x] Four\n-[ ] Five\n• [] Six\n[ ] Seven\n",
		Checklist, "+One | Two | Three | +Four | Five | Six | Seven", "[ ] Two\n\t- [ ] → [x] Two\n\t- [x]"},
	{"look-alikes", "a.md", "---\ntags: x\n---\n- [2026-01-01] Met\n- [x](y.md) Link\n- []string is a type\n```\n- [ ] Code\n```\n<!--\n- [ ] Comment\n-->\n> - [ ] Quote\n\n    - [ ] Indented code\n\n- [ ]\n- [ ] Real\n",
		Checklist, "Real", "[ ] Real → [x] Real"},
	{"twins", "a.md", "- [x] Same\n- [ ] Same\n- [ ] Same 2\n", Checklist, "+Same | same-2=Same | same-2-2=Same 2", "[ ] Same\n → [x] Same\n"},
	{"in progress, dropped and bold", "a.md", "- [~] Old\n- [ ] ~~Older~~\n- [x] ~~Oldest~~\n- [-] 2. **Store**: keep `**/*.go`\n  - [~] Cut\n",
		Checklist, "~Old | ~Older | +Oldest | Store: keep `**/*.go`", "[-] → [x]"},
	{"boxes under plain bullets", "a.md", "- Server\n  - [ ] Route\n    - [ ] Test\n  - [ ] Log\n", Checklist, "Route | Log", "[ ] Route\n    - [ ] → [x] Route\n    - [x]"},
	{"glyph boxes", "a.md", "- ✅ One\n- ☐ Two\n", Checklist, "+One | Two", "☐ → ☑"},
	{"Spec Kit", "tasks.md", "# Tasks\n## Phase 1\n- [ ] **T001** [P] [US1] Model\n- [ ] T002 Route\n## Order\n### User Story 1\ntext\n### User Story 2\n",
		Checklist, "T001=Model | T002=Route", "[ ] **T001 → [x] **T001"},
	{"criteria beside a checklist", "a.md", "# Plan\n## Task Status Legend\n- [ ] open\n## Work\n- [ ] One\n## Definition of done\n- [ ] Tests pass\n", Checklist, "One", "[ ] One → [x] One"},
	{"a title that looks like a task", "a.md", "# Task 5: Login\n- [ ] Form\n## UTF-8: support\n- [ ] Decode\n", Checklist, "Form | Decode", "[ ] Form → [x] Form"},
	{"bullets under stages", "a.md", "# P\nWhy.\n## Stage 1 – Core\n- Parse: read it\n  - fast\n- Store\n## Phase 2\n1. Ship\n", Checklist, "Parse: read it | Store | Ship", ""},
	{"bullets that describe a stage", "a.md", "# P\n## Stage 1\n- Goal: a\n## Stage 2\n- Goal: b\n", Prose, "task-dd54b2daf0f3=P", ""},
	{"stages among other text", "a.md", "# P\n## Phase 1\nIt needs:\n- a\n## Phase 2\n- b\n", Prose, "task-e29da1b4e2d5=P", ""},

	{"no-break spaces", "a.md", "###\u00a0Task\u00a01:\u00a0A\u00a0b\n**Status:**\u00a0done\n###\u00a0Task\u00a02:\u00a0C\u00a0(todo)\n", Headings, "+Task-1=A b | Task-2=C", "todo → done"},
	{"state in PROGRESS.md", "a.md", "# P\n### Task-001: One\n- [ ] c\n### Task-018c: Two\n## Success Criteria\n- [ ] all\n", Headings, "Task-001=One | Task-018c=Two", ""},
	{"steps under headings", "a.md", "## Task 1: One\n- [x] a\n## Task 2 - Two\n- [x] b\n- [ ] c\n", Headings, "+Task-1=One | Task-2=Two", "[ ] c → [x] c"},
	{"status lines", "a.md", "### US-1: One\n**Status:** ✅ Complete\n---\n### US-2: Two\n- **Status**: In Progress\n### US-3: Three\nSize: S | Status: won't do\n",
		Headings, "+US-1=One | US-2=Two | ~US-3=Three", "In Progress → ✅ Complete"},
	{"state in headings", "a.md", "### ✅ Task 1: A\n### Task 2: B (DONE)\n### Task 3: C - TODO\n### ~~Task 4: D~~\n### [DONE] Task 5: E\n### **Task 6:** F ✅ COMPLETE\n### Task 7: Say done\n",
		Headings, "+Task-1=A | +Task-2=B | Task-3=C | ~Task-4=D | +Task-5=E | +Task-6=F | Task-7=Say done", "TODO → DONE"},
	{"a box in the heading", "a.md", "### [ ] Task: One\ntext\n### Two [x]\n### [x] Three\n", Headings, "One | +Two | +Three", "[ ] Task → [x] Task"},
	{"stages with a status", "a.md", "# P\n## Stage 1: A\n**Status**: Complete\n## Stage 2: B\n**Status**: Not Started\n## Notes\n", Headings, "+Stage 1: A | Stage 2: B", "Not Started → Complete"},
	{"features with criteria", "a.md", "# P\n## Search\n**Acceptance criteria:**\n- [ ] a\n## Sort\n### Acceptance Criteria\n- [ ] b\n", Headings, "Search | Sort", "[ ] a → [x] a"},
	{"numbers that restart", "a.md", "## Phase 1\n### Task 1: A\n## Phase 2\n### Task 1: B\n", Headings, "Task-1=A | Task-1-2=B", ""},
	{"an emoji or a count before the id", "a.md", "### 🔧 Task-001: A\n### 2. Task-002: B\n", Headings, "Task-001=A | Task-002=B", ""},
	{"a status section", "a.md", "## Story 1.1: A\n### Status\nDone\n## Story 1.2: B\n### Status\n\nDraft\n", Headings, "+Story-1.1=A | Story-1.2=B", "Draft → Done"},
	{"an overview of the sections", "a.md", "# P\n- [x] Task 1: A\n- [ ] **Task 2** - B\n## Task 1: A\n## Task 2: B\n", Headings, "+Task-1=A | Task-2=B", "[ ] → [x]"},
	{"tickets", "a.md", "## AUTH-1: Login ⬜\n## AUTH-2: Logout\n", Headings, "AUTH-1=Login | AUTH-2=Logout", "⬜ → ✅"},

	{"user stories", "prd.json", `{"userStories": [{"id": "C", "title": "Last"}, {"id": "B", "title": "Next", "priority": 1, "passes": false}, // why` + "\n" +
		`{"id": "A", "title": "First", "priority": 0, "passes": true},]}`, PRD, "+A=First | B=Next | C=Last", "false → true"},
	{"a bare list", "prd.json", "[\n  {\n    \"description\": \"One\\nMore\"\n  },\n  {\"name\": \"Two\", \"Complete\": true}\n]\n", PRD, "One | +Two", "More\" → More\",\n    \"Complete\": true"},
	{"status words", "prd.json", `{"Stories": [{"id": 1, "title": "A", "status": "completed", "priority": "low"}, {"id": 2, "title": "B", "status": "pending", "priority": "P1"}, {"id": 3, "title": "C", "status": "cancelled"}]}`,
		PRD, "2=B | +1=A | ~3=C", "pending → completed"},
	{"three marks at once", "prd.json", `{"items": [{"title": "A", "passes": false, "status": "in_progress", "in_progress": true}]}`,
		PRD, "A", `false, "status": "in_progress", "in_progress": true → true, "status": "done", "in_progress": false`},
	{"phases", "prd.json", `{"features": ["fast"], "phases": [{"name": "P", "completed": false, "tasks": [{"title": "A", "done": "no"}]}, {"name": "Q", "tasks": []}]}`, PRD, "A", `"no" → "yes"`},
	{"a wrapper and subtasks", "prd.json", `{"master": {"tasks": [{"id": 1, "title": "A", "status": "pending", "subtasks": [{"id": 1, "title": "a"}]}]}}`, PRD, "1=A", "pending → done"},
	{"tasks by id", "prd.json", `{"tasks": {"T1": {"title": "A", "passes": null}}}`, PRD, "T1=A", "null → true"},
	{"titles alone", "prd.json", `{"tasks": ["Add tests", "Add tests (unit)"]}`, PRD, "Add tests | Add tests (unit)", ""},
	{"JSON without the extension", "plan", `{"tasks": [{"title": "A", "done": 0}]}`, PRD, "A", "0 → 1"},
	{"YAML groups", "a.yaml", "tasks:\n  setup:\n    - title: É\n      completed: false  # soon\n  rest:\n    - {title: B, completed: true}\n", PRD, "É | +B", "false → true"},
	{"YAML with quotes", "a.yml", "- {title: Ü, status: 'todo'}\n", PRD, "Ü", "todo → done"},
	{"YAML with an empty mark", "a.yml", "tasks:\n- title: A\n  done:\n- title: B\n", PRD, "A | B", "done: → done: true"},
	{"YAML without the extension", "plan", "tasks:\n- title: A", PRD, "A", "title → completed: true\n  title"},
	{"YAML without marks", "a.yml", "tasks:\n  - title: A\n    description: |\n      text\n", PRD, "A", "description → completed: true\n    description"},

	{"headings in another language", "a.md", "# P\n## Aufgabe 1: Korb\n- [x] a\n## Aufgabe 2 – Summe\n- [ ] b\n", Headings, "+Aufgabe-1=Korb | Aufgabe-2=Summe", "[ ] → [x]"},
	{"headings counted in characters", "a.md", "### 任务一：登录\n**状态**：已完成\n### 任务二：退出\n**状态**：未开始\n", Headings, "+任务一：登录 | 任务二：退出", "未开始 → 已完成"},
	{"an unknown word over counted steps", "a.md", "## Kazi 1: A\n- [x] Hatua 1: a\n## Kazi 2: B\n- [ ] Hatua 1: b\n", Headings, "+Kazi-1=A | Kazi-2=B", "[ ] → [x]"},
	{"a status in wide brackets", "a.md", "## タスク 1: A 【完了】\n## タスク 2: B（未着手）\n", Headings, "+タスク-1=A | タスク-2=B", "未着手 → done"},
	{"codes", "a.md", "# P\n### A1. One\ntext\n### FE_UI_2: Two\n", Headings, "A1=One | FE_UI_2=Two", ""},
	{"letters among numbers", "a.md", "## Task 1: A\n## Task 1B: B\n## Task C - C\n## Task list\n", Headings, "Task-1=A | Task-1B=B | Task-C=C", ""},
	{"phases in another language", "a.md", "## Fase 1: A\n- [ ] One\n## Fase 2: B\n- [ ] Two\n", Checklist, "One | Two", "[ ] One → [x] One"},
	{"a table of the sections", "a.md", "# P\n| ID | Title | Status |\n|-|-|-|\n| US-1 | A | Done |\n| US-2 | B | Open |\n## US-1: A\n## US-2: B\n", Headings, "+US-1=A | US-2=B", "Open → Done"},
	{"an overview of phases", "a.md", "- [ ] **Phase 1: Cart** - why\n- [ ] Phase 2: Pay\n## Phase 1: Cart\n- [x] One\n- [ ] Two\n## Phase 2: Pay\n", Checklist,
		"Phase 2: Pay | +One | Two", "[ ] Phase 2 → [x] Phase 2"},
	{"front matter with a list and a comment", "a.md", "---\n# why\n\"title\": P\ntags:\n- [a, b]\nsteps:\n  - [ ] no task\n---\n- [ ] One\n", Checklist, "One", "[ ] One → [x] One"},
	{"Markdown in a fence", "a.md", "```markdown\n# P\n- [ ] One\n```\n", Checklist, "One", "[ ] → [x]"},
	{"JSON in a fence", "prd.json", "```json\n[{\"title\":\u00a0\"A\", \"done\": false}]\n```\n", PRD, "A", "false → true"},
	{"a no-break space after a key", "a.yaml", "- title:\u00a0A\n  done:\u00a0false\n", PRD, "A", "false → true"},

	{"a table", "a.md", "# P\n| # | Task | Status | Depends on |\n|--|--|:-:|--|\n| 1 | Read `a|b` | **✅ Done** | - |\n| 2 | Ship | ⬜ Todo | 3 |\n| 3 | Test | Open | 1 |\n| 4 | ~~Cut~~ | | |\n",
		Table, "+1=Read `a|b` | 3=Test | 2=Ship | ~4=Cut", "Open → ✅ Done"},
	{"a table with empty cells", "a.md", "Task | Status | Owner\n---|---|---\n**Core** | |\nOne | | me\n", Table, "One", "One | | → One | done |"},
	{"a row without its last cell", "a.md", "| Task | Status |\n|-|-|\n| A |\n", Table, "A", "A | → A |done"},
	{"a table of boxes", "a.md", "| Done | Story |\n|---|---|\n| [x] | A |\n| [ ] | B |\n", Table, "+A | B", "[ ] → [x]"},
	{"Cursor", "a.plan.md", "---\nname: P\noverview: why: this\ntodos:\n  - id: one\n    content: \"É: one\"\n    status: pending\n  - id: two\n    content: Two\n    status: cancelled\n---\n# P\n- [ ] A note\n",
		Cursor, "one=É: one | ~Two", "pending → completed"},
	{"GSD", "a.md", "<tasks>\n<task type=\"auto\">\n  <name>Task 1: One</name>\n  <action>\n```\na < b\n\n```\n  </action>\n</task>\n\n<task type=\"checkpoint:human-verify\">\n<what-built>Two</what-built>\n</task>\n</tasks>\n- [ ] It builds\n",
		GSD, "One | Two", ""},
	{"BMAD", "a.yaml", "story_location: {project-root}/stories\ndevelopment_status:\n  epic-1: in-progress\n  1-1-one: done\n  1-2-two: backlog # next\n  epic-1-retrospective: optional\n", BMAD, "+1-1-one | 1-2-two", "backlog → done"},
	{"Task Master", "tasks.json", `{"master": {"tasks": [{"id": 1, "title": "A", "status": "pending", "priority": "low", "subtasks": [{"id": 1, "status": "pending"}]},` +
		`{"id": 2, "title": "B", "priority": "high", "dependencies": ["1.1"]}]}, "backlog": {"tasks": [{"id": 1, "title": "C", "priority": "high"}], "metadata": {"created": "x"}}}`,
		PRD, "1=A | 2=B | 1-2=C", `"pending", "priority": "low", "subtasks": [{"id": 1, "status": "pending" → "done", "priority": "low", "subtasks": [{"id": 1, "status": "done"`},
	{"JSON lines", "a.jsonl", "{\"title\": \"A\", \"done\": true}\n\n{\"title\": \"B\", \"done\": false}\n", PRD, "+A | B", "false → true"},
	{"an export of Beads", "issues.jsonl", `{"id": "a", "title": "A", "status": "open", "dependencies": [{"depends_on_id": "b", "type": "blocks"}]}` + "\n" +
		`{"id": "b", "title": "B", "status": "open", "dependencies": [{"depends_on_id": "a", "type": "parent-child"}]}`, PRD, "B | A", ""},
	{"groups that are interleaved", "a.yaml", "- {title: A, parallel_group: 1, done: false}\n- {title: B, parallel_group: 2}\n- {title: C, parallel_group: 1}\n", PRD, "A | C | B", "false → true"},
}

// savings are the ways a text gets saved, and how Ralph saves it back.
var savings = map[string]struct{ save, back func(string) string }{
	"plain":  {same, same},
	"CRLF":   {crlf, crlf},
	"BOM":    {withBOM, withBOM},
	"UTF-16": {utf16, crlf},
}

func same(s string) string    { return s }
func crlf(s string) string    { return strings.ReplaceAll(s, "\n", "\r\n") }
func withBOM(s string) string { return "\uFEFF" + s }

func utf16(s string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(s))
	return encoded
}

func TestEveryShapeIsReadAndMarkedHoweverItWasSaved(t *testing.T) {
	for _, shape := range shapes {
		t.Run(shape.name, func(t *testing.T) {
			t.Parallel()
			clean := load(t, put(t, t.TempDir(), shape.file, shape.body))
			equal(t, clean.Format, shape.format)
			equal(t, summary(clean), shape.tasks)
			equal(t, clean.Doubts, nil)
			for _, saving := range savings {
				src := put(t, t.TempDir(), shape.file, saving.save(shape.body))
				src.Format = shape.format
				p := load(t, src)
				equal(t, p.Tasks, clean.Tasks)

				id := p.Waves()[0][0].ID
				check(t, Mark(src, id, true))
				want := saving.save(shape.body)
				if old, marked, ok := strings.Cut(shape.marked, " → "); ok {
					want = saving.back(strings.Replace(shape.body, old, marked, 1))
				}
				equal(t, read(t, src.Path), want)
				for i, task := range p.Tasks {
					p.Tasks[i].Done = task.Done || task.ID == id
				}
				equal(t, load(t, src).Tasks, p.Tasks)

				check(t, Mark(src, id, false))
				equal(t, load(t, src).Tasks, clean.Tasks)
			}
		})
	}
}

func TestAHeadingThatMarkdownDoesNotSeeIsPointedOut(t *testing.T) {
	for _, heading := range []string{"###Task 2: B", "\x1b[32m### Task 2: B\x1b[0m"} {
		p := load(t, put(t, t.TempDir(), "a.md", "### Task 1: A\n"+heading+"\n### Task 3: C\n"))
		contains(t, strings.Join(p.Notices, "\n"), "a.md:2 is no heading")
	}
}
