package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ralph/config/textfile"
)

// Draft is a plan that the planner proposes and that is not written yet.
type Draft struct {
	ProjectName string  `json:"projectName"`
	BranchName  string  `json:"branchName,omitempty"`
	UserStories []Story `json:"userStories"`
}

// Story is one task of a Draft.
type Story struct {
	ID                 string   `json:"id"`
	Title              string   `json:"title"`
	Description        string   `json:"description"`
	AcceptanceCriteria []string `json:"acceptanceCriteria"`
	Priority           int      `json:"priority"`
	DependsOn          []string `json:"dependsOn,omitempty"`
	Notes              string   `json:"notes,omitempty"`
}

// What a draft may hold. A story past these would not fit one context.
const (
	MaxStories   = 50
	mostCriteria = 12
	storyBudget  = 4000
)

var vague = regexp.MustCompile(`^(?:(?:it|this|everything|all|the-feature|the-code|code|feature)-)?(?:(?:should|must|is|looks?|be)-)*` +
	`(?:works?|working|done|good|great|nice|fine|ok|clean|fast|correct|complete|user-friendly|intuitive|robust|good-ux|tbd|todo|n-a|no-bugs|handles?-edge-cases)` +
	`(?:-(?:well|correctly|properly|fine|as-expected|as-intended))?$`)

// Validate returns the draft's faults, each as a sentence for the planner.
// scripts are the names that ralph_verify knows.
func (d Draft) Validate(scripts []string) []string {
	switch n := len(d.UserStories); {
	case n == 0:
		return []string{"the plan has no stories: add at least one"}
	case n > MaxStories:
		return []string{fmt.Sprintf("the plan has %d stories, and the limit is %d: plan the first part only", n, MaxStories)}
	}
	var faults []string
	for i, s := range d.UserStories {
		for _, fault := range s.faults(scripts) {
			faults = append(faults, fmt.Sprintf("story %d (%s) %s", i+1, oneLine(s.ID, 40), fault))
		}
	}
	if _, err := d.needs(); err != nil {
		faults = append(faults, err.Error())
	}
	return faults
}

func (s Story) faults(scripts []string) (faults []string) {
	add := func(format string, args ...any) { faults = append(faults, fmt.Sprintf(format, args...)) }
	if strings.TrimSpace(s.ID) == "" {
		add("has no id: give it one, such as US-001")
	}
	if fold(s.Title) == "" || len(s.Title) > titleBudget {
		add("needs a title of at most %d characters", titleBudget)
	}
	text := strings.Join(append([]string{s.Title, s.Description, s.Notes}, s.AcceptanceCriteria...), "\n")
	if len(s.AcceptanceCriteria) > mostCriteria || len(text) > storyBudget {
		add("is too large: split it into stories of at most %d criteria and %d characters", mostCriteria, storyBudget)
	}
	if len(s.AcceptanceCriteria) == 0 {
		add("has no acceptance criteria: say how to tell that it is done")
	}
	for _, criterion := range s.AcceptanceCriteria {
		if words := slug(criterion); words == "" || vague.MatchString(words) {
			add("has the vague criterion %q: name something that can be observed or run", criterion)
		}
	}
	for _, gate := range GatesIn(text) {
		if !slices.ContainsFunc(scripts, func(script string) bool { return strings.EqualFold(script, gate) }) {
			add("names ralph_verify(%s), but there is no such script: use one of %q, or state the criterion in words", gate, scripts)
		}
	}
	return faults
}

// needs returns the indexes of each story's dependencies, judged as those of any plan are.
func (d Draft) needs() ([][]int, error) {
	var r parsedPlan
	for _, s := range d.UserStories {
		r.entries = append(r.entries, entry{Task: Task{ID: s.ID, Title: s.Title}, needs: s.DependsOn})
	}
	if err := r.assignIDs(); err != nil {
		return nil, err
	}
	if _, err := r.schedule(); err != nil {
		return nil, err
	}
	return r.dependencies()
}

// ParseDraft reads a draft as JSON, with comments allowed.
func ParseDraft(data []byte) (Draft, error) {
	const name = "the plan"
	var d Draft
	text, err := textfile.Decode(strings.NewReader(string(data)))
	if err != nil {
		return d, fmt.Errorf("cannot read %s: %w", name, err)
	}
	v, err := textfile.ParseJSON(name, text.Body)
	if err != nil {
		return d, err
	}
	v.Standardize()
	err = json.Unmarshal(v.Pack(), &d)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		place := textfile.Place(text.Body, min(int(wrong.Offset), len(text.Body)))
		want := map[string]string{"string": "a string", "int": "a whole number", "slice": "a list", "struct": "an object"}[wrong.Type.Kind().String()]
		return d, fmt.Errorf("%s:%s: %s must be %s, not %s", name, place, strings.TrimSuffix("the value of "+wrong.Field, " of "), want, wrong.Value)
	}
	return d, err
}

// JSON returns the draft as a prd.json, which ParseDraft reads back.
func (d Draft) JSON() []byte {
	type story struct {
		Story
		Passes bool `json:"passes"`
	}
	file := struct {
		Draft
		UserStories []story `json:"userStories"`
	}{Draft: d}
	for _, s := range d.UserStories {
		file.UserStories = append(file.UserStories, story{Story: s})
	}
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	_ = enc.Encode(file) // strings and numbers always encode
	return []byte(b.String())
}

// Markdown returns the draft in the headings format.
func (d Draft) Markdown() string {
	parts := []string{d.preamble(), "## Tasks"}
	for _, s := range d.UserStories {
		parts = append(parts, "### "+oneLine(s.ID+": "+s.Title, 2*titleBudget), quoted(s.Description), s.dependsLine(),
			"**Acceptance criteria:**", s.boxes(), s.notes("**Notes:**"))
	}
	return paragraphs(parts...) + "\n"
}

func (d Draft) checklist() string {
	parts := []string{d.preamble()}
	for _, s := range d.UserStories {
		nested := paragraphs(quoted(s.Description), s.dependsLine(), s.boxes(), s.notes("**Notes:**"))
		nested = strings.ReplaceAll("\n\n"+nested, "\n", "\n  ")
		parts = append(parts, "- [ ] "+oneLine(s.ID+": "+s.Title, 2*titleBudget)+strings.ReplaceAll(nested, "\n  \n", "\n\n"))
	}
	return paragraphs(parts...) + "\n"
}

func (s Story) spec() string {
	return paragraphs("# "+oneLine(s.Title, titleBudget), "## Overview", quoted(s.Description), s.dependsLine(),
		"## Acceptance Criteria", s.boxes(), "## Out of Scope", "What the other specs in this folder cover.", s.notes("## Notes")) + "\n"
}

func (d Draft) preamble() string {
	title := "# Plan"
	if name := oneLine(d.ProjectName, titleBudget); name != "" {
		title = "# " + name
	}
	if branch := oneLine(d.BranchName, titleBudget); branch != "" {
		return title + "\n\n**Branch name:** `" + branch + "`"
	}
	return title
}

func (s Story) boxes() string {
	lines := make([]string, len(s.AcceptanceCriteria))
	for i, criterion := range s.AcceptanceCriteria {
		lines[i] = "- [ ] " + oneLine(criterion, storyBudget)
	}
	return strings.Join(lines, "\n")
}

func (s Story) dependsLine() string {
	if len(s.DependsOn) == 0 {
		return ""
	}
	return "**Depends on:** " + oneLine(strings.Join(s.DependsOn, ", "), storyBudget)
}

func (s Story) notes(label string) string {
	if normalizeText(s.Notes) == "" {
		return ""
	}
	return paragraphs(label, quoted(s.Notes))
}

var plainSentence = regexp.MustCompile(`^\pL[^:|\n]*$`)

// quoted keeps a model's text from being read back as a heading, box or status.
func quoted(text string) string {
	if text = normalizeText(strings.ReplaceAll(text, "\x00", "")); text == "" || plainSentence.MatchString(text) {
		return text
	}
	return "> " + strings.ReplaceAll(text, "\n", "\n> ")
}
