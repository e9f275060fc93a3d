package tracker

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"ralph/plan"
)

// listedTask is one element of what the user's command prints.
type listedTask struct {
	ID                  listedID
	Title, Body, Status string
	Criteria            []string
	DependsOn           []listedID
	Priority            *float64
}

// listedID is a string or a number, since trackers use both.
type listedID string

func (id *listedID) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(id)) == nil {
		return nil
	}
	var number json.Number
	if json.Unmarshal(data, &number) != nil {
		return errors.New("an id has to be a string or a number")
	}
	*id = listedID(number)
	return nil
}

// validID keeps an id safe in a commit's trailer, and as an argument in the user's script.
var validID = regexp.MustCompile(`^[\pL\pN][\pL\pN._:/#-]{0,99}$`)

// parseListing is strict, since a misspelt field that was passed over could run a task too early, or twice.
func parseListing(output []byte) (*plan.Plan, error) {
	output = bytes.TrimSpace(bytes.TrimPrefix(output, []byte("\uFEFF")))
	if !bytes.HasPrefix(output, []byte("[")) {
		return nil, fmt.Errorf("it starts with %.40q and is no JSON array: print one array of tasks, or [] for none, and send all else to standard error", output)
	}
	if !utf8.Valid(output) {
		return nil, errors.New("it is not UTF-8: have the command print that")
	}
	var elements []json.RawMessage
	if err := json.Unmarshal(output, &elements); err != nil {
		return nil, fmt.Errorf("it is not valid JSON (%w): print one array of tasks, and send all else to standard error", err)
	}
	var items []rankedItem
	var notices plan.ItemNotices
	for i, element := range elements {
		item, err := parseListedTask(element)
		if err != nil {
			return nil, fmt.Errorf("task %d: %w", i+1, err)
		}
		if item.Unavailable {
			notices.Add(item.ID, "left out, because its status is blocked")
		}
		items = append(items, item)
	}
	if err := checkIDs(items); err != nil {
		return nil, err
	}
	return assemble(plan.Command, "tracker", items, &notices)
}

func parseListedTask(element []byte) (rankedItem, error) {
	var listed listedTask
	decoder := json.NewDecoder(bytes.NewReader(element))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&listed); err != nil {
		return rankedItem{}, fmt.Errorf("%s: a task is an object with id, title, body and status (strings), criteria and dependsOn (lists) and priority (a number)", describeMismatch(err))
	}
	status := cmp.Or(listed.Status, "open")
	switch {
	case !validID.MatchString(string(listed.ID)):
		return rankedItem{}, fmt.Errorf("its id is %.120q: give it up to 100 letters, digits and ._:/#-, with a letter or a digit first", listed.ID)
	case strings.TrimSpace(listed.Title) == "":
		return rankedItem{}, fmt.Errorf("%s has no title: give it one", listed.ID)
	case status != "open" && status != "done" && status != "blocked":
		return rankedItem{}, fmt.Errorf("%s has the status %.40q: map it to open, done or blocked", listed.ID, status)
	}
	item := rankedItem{priority: listed.Priority}
	item.ID = string(listed.ID)
	item.Title = listed.Title
	item.Body = joinSections(item.ID+": "+listed.Title, listed.Body, criteriaSection(listed.Criteria))
	item.Criteria = listed.Criteria
	if len(item.Criteria) == 0 {
		item.Criteria = plan.CriteriaIn(listed.Body)
	}
	item.Done = status == "done"
	item.Unavailable = status == "blocked"
	for _, id := range listed.DependsOn {
		item.DependsOn = append(item.DependsOn, string(id))
	}
	return item, nil
}

// describeMismatch words a decoder's error without the names of Go's types.
func describeMismatch(err error) string {
	if mismatch, isType := errors.AsType[*json.UnmarshalTypeError](err); isType {
		return fmt.Sprintf("%s cannot be a JSON %s", cmp.Or(strings.ToLower(mismatch.Field), "a task"), mismatch.Value)
	}
	return strings.TrimPrefix(err.Error(), "json: ")
}

func checkIDs(items []rankedItem) error {
	listed := map[string]bool{}
	for _, item := range items {
		if listed[item.ID] {
			return fmt.Errorf("the id %s is used twice: list each task once", item.ID)
		}
		listed[item.ID] = true
	}
	for _, item := range items {
		for _, id := range item.DependsOn {
			if !listed[id] && !item.Done {
				return fmt.Errorf("%s depends on %.120q, which is not listed: list that too, as done or blocked if it is not to run", item.ID, id)
			}
		}
	}
	return nil
}
