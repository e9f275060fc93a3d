package plan

import (
	"regexp"
)

var (
	stageHeading = regexp.MustCompile(`^(?:stage|phase|milestone|sprint)-\d`)
	// Bullets with these labels describe their stage, which then is one piece of work.
	stageFacts = keys{"goal", "goals", "objective", "status", "scope", "tests", "deliverables", "duration", "estimate", "owner", "risks"}
)

// readStages reads a Markdown file without boxes, whose plain bullets under headings such as "Stage 1" are the tasks.
// A box written into it would make it a checklist of one task, so its state is kept in PROGRESS.md.
func readStages(in input, md *markdown, items []span) (document, error) {
	list, err := newChecklist(in, md, items)
	if err != nil {
		return nil, err
	}
	s := &unmarkable{parsedPlan: list.parsedPlan, advice: `write each task as "- [ ] title"`}
	s.usesProgressFile = true
	s.notice("%s has no boxes, so each of the %d bullets under its stages is a task; --format prose reads it as one text.", in.name(), len(items))
	s.doubtMarkdown(in, md)
	return s, nil
}

// stageItems returns the bullets of a file that has several stages, each nothing but a list, and no other list.
func (md *markdown) stageItems() []span {
	if md.hasBoxes() {
		return nil
	}
	var items []span
	stageCount := 0
	inStage := false
	for i := 0; i < len(md.lines); i++ {
		l := &md.lines[i]
		switch {
		case l.isHeading():
			inStage = stageHeading.MatchString(slug(l.content()))
			if inStage {
				stageCount++
			}
		case l.blank(), l.isRule(), !inStage && !l.bullet:
			continue
		case inStage && isStageItem(l):
			item := span{i, md.itemEnd(i)}
			items = append(items, item)
			i = item.end - 1
		default:
			return nil
		}
	}
	if stageCount < 2 {
		return nil
	}
	return items
}

// isStageItem says that a line is a plain bullet, which neither describes its stage nor has a state.
func isStageItem(l *line) bool {
	key, _ := l.label()
	glyph, _ := readGlyph(l.content())
	return l.bullet && !stageFacts.has(key) && !isCriteriaKey(key) && glyph == unmarked
}
