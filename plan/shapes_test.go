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
	{"criteria beside a checklist", "a.md", "# Plan\n## Legend\n- [ ] open\n## Work\n- [ ] One\n## Definition of done\n- [ ] Tests pass\n", Checklist, "One", "[ ] One → [x] One"},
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
