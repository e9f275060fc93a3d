package tracker

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"ralph/plan"
)

// bead is one line of `bd export`.
type bead struct {
	// Record is set on a line that may be no issue, such as a memory.
	Record                     string `json:"_type"`
	ID, Title, Status          string
	Description, Design, Notes string
	Acceptance                 string `json:"acceptance_criteria"`
	Type                       string `json:"issue_type"`
	Priority                   float64
	Created                    time.Time `json:"created_at"`
	DeferredUntil              time.Time `json:"defer_until"`
	IsTemplate                 bool      `json:"is_template"`
	Ephemeral, Pinned          bool
	Dependencies               []struct {
		On   string `json:"depends_on_id"`
		Type string
	}
}

var (
	// Beads has further types for its own workings, such as gates and messages.
	workTypes = []string{"", "task", "bug", "feature", "chore", "epic", "story", "spike"}
	// The other types of link, such as "related", order nothing.
	blockingLinks = []string{"blocks", "conditional-blocks", "waits-for"}
)

func parseBeads(output []byte) (*plan.Plan, error) {
	beads, err := decodeBeads(output)
	if err != nil {
		return nil, err
	}
	// The order of an export differs between versions of bd.
	slices.SortFunc(beads, func(a, b bead) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID)) })
	items := make([]rankedItem, len(beads))
	hasParts := map[string]bool{}
	for i, b := range beads {
		items[i] = b.item()
		hasParts[items[i].Parent] = true
	}
	var notices plan.ItemNotices
	for i, b := range beads {
		if reason := b.whyNotRun(hasParts[b.ID]); reason != "" {
			items[i].Unavailable = true
			notices.Add(b.ID, "left out, because "+reason)
		}
	}
	return assemble(plan.Beads, "beads", items, &notices)
}

func decodeBeads(output []byte) ([]bead, error) {
	var beads []bead
	seen := map[string]bool{}
	number := 0
	for line := range bytes.Lines(output) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var b bead
		err := json.Unmarshal(line, &b)
		if b.Record != "" && b.Record != "issue" {
			continue
		}
		if err != nil || b.ID == "" {
			return nil, fmt.Errorf("line %d, %.60q, is no issue that Ralph can read: run `bd doctor`, or try another version of bd", number, line)
		}
		if seen[b.ID] {
			return nil, fmt.Errorf("the id %s is used twice: run `bd doctor`", b.ID)
		}
		seen[b.ID] = true
		beads = append(beads, b)
	}
	return beads, nil
}

func (b bead) isClosed() bool { return b.Status == "closed" || b.Status == "tombstone" }

func (b bead) item() rankedItem {
	acceptance := section("Acceptance criteria", b.Acceptance)
	item := rankedItem{priority: &b.Priority}
	item.ID = b.ID
	item.Title = cmp.Or(b.Title, b.ID)
	item.Body = joinSections(b.ID+": "+b.Title, b.Description, section("Design", b.Design), section("Notes", b.Notes), acceptance)
	item.Criteria = plan.CriteriaIn(item.Body)
	if len(item.Criteria) == 0 && acceptance != "" {
		item.Criteria = []string{strings.Join(strings.Fields(b.Acceptance), " ")}
	}
	item.Done = b.isClosed()
	item.IsEpic = b.Type == "epic"
	for _, link := range b.Dependencies {
		if link.Type == "parent-child" {
			item.Parent = link.On
		} else if slices.Contains(blockingLinks, link.Type) {
			item.DependsOn = append(item.DependsOn, link.On)
		}
	}
	return item
}

// whyNotRun is "" for an issue that is closed, or is work to be done.
func (b bead) whyNotRun(hasParts bool) string {
	switch {
	case b.isClosed():
		return ""
	case b.Status != "open" && b.Status != "in_progress":
		return "its status is " + b.Status
	case b.DeferredUntil.After(time.Now()):
		return "it is deferred"
	case b.IsTemplate || b.Ephemeral || b.Pinned:
		return "it is a template, ephemeral or pinned"
	case !slices.Contains(workTypes, b.Type):
		return "its type is " + b.Type
	case b.Type == "epic" && !hasParts:
		return "it is an epic without children"
	}
	return ""
}
