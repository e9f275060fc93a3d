package plan

import (
	"os"
	"strings"
	"testing"
)

func sampleDraft() Draft {
	return Draft{ProjectName: "Shop", BranchName: "ralph/shop", UserStories: []Story{
		{ID: "US-001", Title: "Index", AcceptanceCriteria: []string{"ralph_verify(Build) passes"}},
		{ID: "US-002", Title: "Search", AcceptanceCriteria: []string{"A prefix matches"}, DependsOn: []string{"US-001"}},
	}}
}

func TestValidateNamesEachFault(t *testing.T) {
	equal(t, sampleDraft().Validate([]string{"build"}), nil)
	for want, spoil := range map[string]func(*Draft){
		"no stories":             func(d *Draft) { d.UserStories = nil },
		"has 500 stories":        func(d *Draft) { d.UserStories = make([]Story, 500) },
		"has no id":              func(d *Draft) { d.UserStories[1].ID = "" },
		"needs a title":          func(d *Draft) { d.UserStories[1].Title = " " },
		"is too large":           func(d *Draft) { d.UserStories[0].Description = strings.Repeat("x", storyBudget) },
		"no acceptance criteria": func(d *Draft) { d.UserStories[0].AcceptanceCriteria = nil },
		"vague criterion":        func(d *Draft) { d.UserStories[0].AcceptanceCriteria[0] = "It works correctly." },
		"used twice":             func(d *Draft) { d.UserStories[1].ID = "US-001" },
		`depends on "US-9"`:      func(d *Draft) { d.UserStories[1].DependsOn[0] = "US-9" },
		"cycle":                  func(d *Draft) { d.UserStories[0].DependsOn = []string{"US-002"} },
		"ralph_verify(Lint)":     func(d *Draft) { d.UserStories[0].Notes = "ralph_verify(Lint)" },
	} {
		d := sampleDraft()
		spoil(&d)
		faults := d.Validate([]string{"Build"})
		equal(t, len(faults), 1)
		contains(t, faults[0], want)
	}
}

func TestWriteNeverOverwritesAndDiscoveryFindsWhatItWrote(t *testing.T) {
	root := t.TempDir()
	put(t, root, "plan.md", "Mine.")
	for _, format := range []Format{PRD, PRD, Headings, Headings, Checklist, Specs} {
		src, err := sampleDraft().Write(root, format, "")
		check(t, err)
		p := load(t, src)
		equal(t, []string{p.Name, p.Branch}, []string{"Shop", "ralph/shop"})
		// The next plan has the same ids and titles, and must still be open.
		check(t, Record(src, p, Entry{Task: p.Tasks[0], Done: true}, "minimal"))
	}
	equal(t, discovered(t, root, root, ""), []string{".ralph/specs", ".ralph/prd-2.json", ".ralph/prd.json", "PRD.md", "PRD-2.md", "PLAN-2.md"})
	equal(t, read(t, root, "plan.md"), "Mine.")
}

func TestADraftThatWouldNotReadBackLeavesNothing(t *testing.T) {
	root := t.TempDir()
	d := sampleDraft()
	d.UserStories[0].Title = "Index (done)"
	_, err := d.Write(root, Headings, "")
	fails(t, err, "reword it")
	left, err := os.ReadDir(root)
	check(t, err)
	equal(t, len(left), 0)
}

func TestADraftIsEditedAsJSON(t *testing.T) {
	d, err := ParseDraft(append([]byte("\uFEFF// edit me\n"), sampleDraft().JSON()...))
	check(t, err)
	equal(t, d, sampleDraft())
	_, err = ParseDraft([]byte("{\n\"userStories\": [{\"priority\": \"high\"}]}"))
	fails(t, err, "the plan:2:", "priority must be a whole number")
}
