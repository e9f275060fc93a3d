package tracker

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ralph/plan"
)

// rankedItem is an item with its priority, which is nil if it has none.
type rankedItem struct {
	plan.Item
	priority *float64
}

func (item rankedItem) rank() float64 {
	if item.priority == nil {
		return math.Inf(1)
	}
	return *item.priority
}

// assemble makes a plan in which the lowest priority goes first, and ties keep their order.
func assemble(format plan.Format, name string, ranked []rankedItem, notices *plan.ItemNotices) (*plan.Plan, error) {
	slices.SortStableFunc(ranked, func(a, b rankedItem) int { return cmp.Compare(a.rank(), b.rank()) })
	items := make([]plan.Item, len(ranked))
	for i := range ranked {
		items[i] = ranked[i].Item
	}
	tasks, blocked := plan.TasksOf(items)
	for _, task := range blocked {
		notices.AddBlocked(task.ID, task.By)
	}
	assembled, err := plan.Assemble(format, name, tasks)
	if err != nil {
		return nil, err
	}
	assembled.Notices = notices.Lines()
	return assembled, nil
}

// joinSections makes paragraphs of the texts that are not empty.
func joinSections(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}

// section is "" for a text that is empty.
func section(heading, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return "## " + heading + "\n\n" + text
}

func criteriaSection(criteria []string) string {
	if len(criteria) == 0 {
		return ""
	}
	return section("Acceptance criteria", "- "+strings.Join(criteria, "\n- "))
}
