package diff

import "strings"

// lookAhead is how many added lines are tried as the new form of a removed one.
const lookAhead = 16

// pairChanges gives each removed line the added one that has taken its place, if any has.
func pairChanges(lines []*sourceLine) {
	for len(lines) > 0 {
		removed, added, rest := cutChange(lines)
		pairAlike(removed, added)
		if len(rest) == len(lines) {
			rest = rest[1:]
		}
		lines = rest
	}
}

// cutChange takes the removed lines at the start, and the added ones that follow them.
func cutChange(lines []*sourceLine) (removed, added, rest []*sourceLine) {
	removed, rest = cutRun(lines, '-')
	added, rest = cutRun(rest, '+')
	return removed, added, rest
}

func cutRun(lines []*sourceLine, sign byte) (run, rest []*sourceLine) {
	end := 0
	for end < len(lines) && lines[end].Sign == sign {
		end++
	}
	return lines[:end], lines[end:]
}

// pairAlike pairs the lines that resemble each other, and those between them in their order.
func pairAlike(removed, added []*sourceLine) {
	unpaired := 0 // the first removed line since the last pair
	for i, line := range removed {
		match := mostAlike(line.Text, added[:min(len(added), i-unpaired+lookAhead, 4*lookAhead)])
		if match < 0 {
			continue
		}
		pairInOrder(removed[unpaired:i], added[:match])
		pairInOrder(removed[i:i+1], added[match:])
		unpaired = i + 1
		added = added[match+1:]
	}
	pairInOrder(removed[unpaired:], added)
}

func pairInOrder(removed, added []*sourceLine) {
	for i := range min(len(removed), len(added)) {
		removed[i].partner = added[i]
		added[i].partner = removed[i]
	}
}

// mostAlike is the index of the candidate that is most like a text, or -1 if none shares half of it.
func mostAlike(text string, candidates []*sourceLine) int {
	// A later line has to be clearly better, since to take it leaves those before it without a partner.
	const margin = 0.15
	found, toBeat := -1, 0.5
	for i, candidate := range candidates {
		if share := likeness(text, candidate.Text); share >= toBeat {
			found, toBeat = i, share+margin
		}
	}
	return found
}

// likeness is the share of two lines that is their common start and end. It is rough, but quick enough for every line of a diff.
func likeness(a, b string) float64 {
	a, b = strings.TrimSpace(a), strings.TrimSpace(b)
	shorter := min(len(a), len(b))
	// A blank line or a lone bracket is like too many others to say anything.
	if shorter < 3 {
		return 0
	}
	start, end := 0, 0
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return 2 * float64(start+end) / float64(len(a)+len(b))
}

// row is what a diff shows as one line. In one column it has a single side.
type row struct{ left, right *sourceLine }

// sideBySide puts each line beside its partner, and an unchanged one beside itself.
func sideBySide(lines []*sourceLine) []row {
	var rows []row
	for len(lines) > 0 {
		removed, added, rest := cutChange(lines)
		if len(rest) == len(lines) {
			rows = append(rows, row{lines[0], lines[0]})
			rest = rest[1:]
		}
		for _, line := range removed {
			for line.partner != nil && added[0] != line.partner {
				rows = append(rows, row{right: added[0]})
				added = added[1:]
			}
			if line.partner != nil {
				added = added[1:]
			}
			rows = append(rows, row{line, line.partner})
		}
		for _, line := range added {
			rows = append(rows, row{right: line})
		}
		lines = rest
	}
	return rows
}
