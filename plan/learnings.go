package plan

import (
	"slices"
	"strings"
)

// The bytes of all learnings in a prompt, and of one.
const (
	learningsBudget = 2 << 10
	learningBudget  = 400
)

// addLearnings lists each learning once. One that is learnt again moves to the end, where the newest are.
func (p *progress) addLearnings(learnings []string) {
	knownLines := map[string]int{}
	for _, i := range p.items(learningsSection) {
		knownLines[slug(p.md.wrappedText(i))] = i
	}
	var items []string
	added := map[string]bool{}
	for _, learning := range learnings {
		item := "- " + escapeListItem(learning, learningBudget)
		key := slug(item)
		if key == "" || added[key] {
			continue
		}
		if i, known := knownLines[key]; known {
			// An item that the user has reworded or added to stays as it is.
			if p.md.lines[i].text != item || p.md.itemEnd(i) > i+1 {
				continue
			}
			p.remove(i)
		}
		added[key] = true
		items = append(items, item)
	}
	if len(items) > 0 {
		p.add(learningsSection, strings.Join(items, "\n"))
	}
}

// Learnings returns the newest learnings that fit a fixed size, oldest first: those of PROGRESS.md, and newer ones that it does not have yet.
func Learnings(root string, newer ...string) ([]string, error) {
	p, err := openProgress(root)
	if err != nil {
		return nil, err
	}
	var all []string
	for _, i := range p.items(learningsSection) {
		all = append(all, strings.TrimPrefix(p.md.wrappedText(i), `\`))
	}
	var kept []string
	seen := map[string]bool{}
	size := 0
	for _, learning := range slices.Backward(append(all, newer...)) {
		text := oneLine(learning, learningBudget)
		key := slug(text)
		if key == "" || seen[key] {
			continue
		}
		size += len("- \n") + len(text)
		if size > learningsBudget {
			break
		}
		seen[key] = true
		kept = append(kept, text)
	}
	slices.Reverse(kept)
	return kept, nil
}
