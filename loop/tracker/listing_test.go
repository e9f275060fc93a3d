package tracker

import (
	"fmt"
	"strings"
	"testing"

	"ralph/plan"
)

// outline has each open task's id and dependencies, in the order in which they run.
func outline(p *plan.Plan) string {
	var tasks []string
	for _, t := range p.RunOrder() {
		tasks = append(tasks, fmt.Sprint(t.ID, t.DependsOn))
	}
	return strings.Join(tasks, " ")
}

func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.1000q", part, text)
		}
	}
}

const sampleListing = `[
	{"id": "A-1", "title": "Last", "body": null},
	{"id": 2, "title": "Urgent", "priority": 0, "dependsOn": ["A-3", 4], "criteria": ["it works"]},
	{"id": "A-3", "title": "First", "priority": 1},
	{"id": 4, "title": "Finished", "status": "done"},
	{"id": "A-5", "title": "Held", "status": "blocked"},
	{"id": "A-6", "title": "Behind it", "dependsOn": ["A-5"]}
]`

func TestAListingRunsByDependenciesAndThenByPriority(t *testing.T) {
	p, err := parseListing([]byte("\uFEFF" + sampleListing))
	if err != nil {
		t.Fatal(err)
	}
	if got := outline(p); got != "A-3[] 2[4 A-3] A-1[]" {
		t.Errorf("got %s", got)
	}
	expect(t, fmt.Sprint(p.Notices), "A-5: left out", "A-6: left out while blocked by A-5")
	expect(t, p.RunOrder()[1].Body, "- it works")
}

func TestABadListingNamesItsCause(t *testing.T) {
	for output, want := range map[string]string{
		``:                                      "[] for none",
		`Signed in.` + "\n[]":                   `starts with "Signed in.`,
		`{"tasks": []}`:                         "no JSON array",
		`[] []`:                                 "not valid JSON",
		`[{"id": 1, "title": "a"`:               "not valid JSON",
		`[1]`:                                   "a task cannot be a JSON number",
		`[null]`:                                `task 1: its id is ""`,
		`[{"id": true}]`:                        "a string or a number",
		`[{"id": "--force", "title": "a"}]`:     "a letter or a digit first",
		`[{"id": "a;b", "title": "a"}]`:         `its id is "a;b"`,
		`[{"id": 1}]`:                           "1 has no title",
		"[{\"id\": 1, \"title\": \"caf\xe9\"}]": "not UTF-8",
		`[{"id": 1, "title": "a", "done": 1}]`:  `unknown field "done"`,
		`[{"id": 1, "title": "a", "priority": "high"}]`:                                          "priority cannot be a JSON string",
		`[{"id": 1, "title": "a", "status": "Closed"}]`:                                          "map it to open, done or blocked",
		`[{"id": 1, "title": "a", "dependsOn": [2]}]`:                                            "which is not listed",
		`[{"id": 1, "title": "a"}, {"id": "1", "title": "b"}]`:                                   "used twice",
		`[{"id": 1, "title": "a", "dependsOn": [2]}, {"id": 2, "title": "b", "dependsOn": [1]}]`: "cycle",
	} {
		_, err := parseListing([]byte(output))
		expect(t, fmt.Sprint(err), want)
	}
}

const sampleExport = `{"id":"b-1","title":"Shop","description":"The whole shop.","status":"open","issue_type":"epic"}
{"id":"b-2","title":"Pay","status":"open","priority":0,"acceptance_criteria":"Cards\nwork","dependencies":[{"depends_on_id":"b-1","type":"parent-child"},{"depends_on_id":"b-3","type":"blocks"}]}
{"id":"b-3","title":"Cart","status":"in_progress","priority":3,"dependencies":[{"depends_on_id":"b-1","type":"parent-child"},{"depends_on_id":"b-5","type":"related"}]}
{"id":"b-4","title":"Announce","status":"open","priority":1,"dependencies":[{"depends_on_id":"b-1","type":"blocks"}]}
{"id":"b-5","title":"Later","status":"deferred","issue_type":"epic"}
{"id":"b-6","title":"Part of later","status":"open","dependencies":[{"depends_on_id":"b-5","type":"parent-child"}]}
{"id":"b-7","title":"A whole with a part","status":"open","priority":4,"dependencies":[{"depends_on_id":"b-8","type":"blocks"}]}
{"id":"b-8","title":"Its part","status":"open","priority":4,"dependencies":[{"depends_on_id":"b-7","type":"parent-child"}]}
{"id":"b-9","title":"Old","status":"closed"}
{"id":"b-10","title":"Approval","status":"open","issue_type":"gate"}
{"id":"b-11","title":"Next century","status":"open","defer_until":"2200-01-01T00:00:00Z"}
{"_type":"memory","key":"k","value":"v"}
`

func TestBeadsRunByTheirLinksPrioritiesAndEpics(t *testing.T) {
	p, err := parseBeads([]byte(sampleExport))
	if err != nil {
		t.Fatal(err)
	}
	if got := outline(p); got != "b-3[] b-2[b-3] b-4[b-2 b-3] b-8[] b-7[b-8]" {
		t.Errorf("got %s", got)
	}
	pay := p.RunOrder()[1]
	expect(t, pay.Body+fmt.Sprint(pay.Criteria), "The whole shop.", "[Cards work]")
	expect(t, fmt.Sprint(p.Notices), "b-5: left out, because its status is deferred", "b-6: left out while blocked by b-5", "its type is gate", "b-11: left out")

	_, err = parseBeads([]byte(sampleExport + "A new version is out.\n"))
	expect(t, fmt.Sprint(err), "line 13")
}

func FuzzAPlanHasAllThatItsTasksWaitFor(f *testing.F) {
	f.Add(sampleListing)
	f.Add(sampleExport)
	f.Fuzz(func(t *testing.T, output string) {
		for _, parse := range []func([]byte) (*plan.Plan, error){parseListing, parseBeads} {
			p, err := parse([]byte(output))
			if err != nil {
				continue
			}
			earlier := map[string]bool{}
			for _, task := range p.Tasks {
				for _, id := range task.DependsOn {
					if !earlier[id] {
						t.Fatalf("%s waits for %s, which is not before it", task.ID, id)
					}
				}
				if earlier[task.ID] {
					t.Fatalf("%s is there twice", task.ID)
				}
				earlier[task.ID] = true
			}
		}
	})
}
