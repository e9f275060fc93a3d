package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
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
	MaxStories  = 50
	maxCriteria = 12
	storyBudget = 4000
)

// vagueCriterion matches the slug of a criterion that nobody can test, such as "it works well".
var vagueCriterion = regexp.MustCompile(`^(?:(?:it|this|everything|all|the-feature|the-code|code|feature)-)?(?:(?:should|must|is|looks?|be)-)*` +
	`(?:works?|working|done|good|great|nice|fine|ok|clean|fast|correct|complete|user-friendly|intuitive|robust|good-ux|tbd|todo|n-a|no-bugs|handles?-edge-cases)` +
	`(?:-(?:well|correctly|properly|fine|as-expected|as-intended))?$`)

// Validate returns the draft's faults, each as a sentence for the planner.
// scripts are the names that ralph_verify knows.
func (d Draft) Validate(scripts []string) []string {
	count := len(d.UserStories)
	if count == 0 {
		return []string{"the plan has no stories: add at least one"}
	}
	if count > MaxStories {
		return []string{fmt.Sprintf("the plan has %d stories, and the limit is %d: plan the first part only", count, MaxStories)}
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

// faults returns what is wrong with a story, each as the end of a sentence about it.
func (s Story) faults(scripts []string) []string {
	var faults []string
	add := func(format string, args ...any) { faults = append(faults, fmt.Sprintf(format, args...)) }
	if strings.TrimSpace(s.ID) == "" {
		add("has no id: give it one, such as US-001")
	}
	if fold(s.Title) == "" || len(s.Title) > titleBudget {
		add("needs a title of at most %d characters", titleBudget)
	}
	text := strings.Join(append([]string{s.Title, s.Description, s.Notes}, s.AcceptanceCriteria...), "\n")
	if len(s.AcceptanceCriteria) > maxCriteria || len(text) > storyBudget {
		add("is too large: split it into stories of at most %d criteria and %d characters", maxCriteria, storyBudget)
	}
	if len(s.AcceptanceCriteria) == 0 {
		add("has no acceptance criteria: say how to tell that it is done")
	}
	for _, criterion := range s.AcceptanceCriteria {
		if words := slug(criterion); words == "" || vagueCriterion.MatchString(words) {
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
	var parsed parsedPlan
	for _, s := range d.UserStories {
		parsed.entries = append(parsed.entries, entry{Task: Task{ID: s.ID, Title: s.Title}, needs: s.DependsOn})
	}
	if err := parsed.assignIDs(); err != nil {
		return nil, err
	}
	// Only the attempt to order them finds a cycle.
	if _, err := parsed.order(); err != nil {
		return nil, err
	}
	return parsed.dependencies()
}

// ParseDraft reads a draft as JSON, with comments allowed.
func ParseDraft(data []byte) (Draft, error) {
	const name = "the plan"
	text, err := textfile.Decode(bytes.NewReader(data))
	if err != nil {
		return Draft{}, fmt.Errorf("cannot read %s: %w", name, err)
	}
	value, err := textfile.ParseJSON(name, text.Body)
	if err != nil {
		return Draft{}, err
	}
	value.Standardize()
	var d Draft
	err = json.Unmarshal(value.Pack(), &d)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		place := textfile.Place(text.Body, min(int(wrong.Offset), len(text.Body)))
		return d, fmt.Errorf("%s:%s: %s", name, place, describeWrongType(wrong))
	}
	return d, err
}

var typeNames = map[reflect.Kind]string{
	reflect.String: "a string",
	reflect.Int:    "a whole number",
	reflect.Slice:  "a list",
	reflect.Struct: "an object",
}

// describeWrongType says in the planner's terms, and not in Go's, what a value should have been.
func describeWrongType(wrong *json.UnmarshalTypeError) string {
	subject := "the value"
	if wrong.Field != "" {
		subject += " of " + wrong.Field
	}
	return fmt.Sprintf("%s must be %s, not %s", subject, typeNames[wrong.Type.Kind()], wrong.Value)
}
