package plan

import (
	"regexp"
	"slices"
)

// stages is a Markdown file without boxes, whose plain bullets under headings such as "Stage 1" are the tasks.
// A box written into it would make it a checklist of one task, so its state is kept in PROGRESS.md.
type stages struct{ *checklist }

var (
	stageHeading = regexp.MustCompile(`^(?:stage|phase|milestone|sprint)-\d`)
	// Bullets with these labels describe their stage, which then is one piece of work.
	stageFacts = keys{"goal", "goals", "objective", "status", "scope", "tests", "deliverables", "duration", "estimate", "owner", "risks"}
)

// stageItems returns the bullets of a file that has several stages, each nothing but a list, and no other list.
func (md *markdown) stageItems() (items []span) {
	if slices.ContainsFunc(md.lines, func(l line) bool { return l.box != unmarked }) {
		return nil
	}
	count, inStage := 0, false
	for i := 0; i < len(md.lines); i++ {
		l := &md.lines[i]
		switch key, _ := l.label(); {
		case l.level > 0:
			if inStage = stageHeading.MatchString(slug(l.content())); inStage {
				count++
			}
		case l.blank() || l.text == "---" || !inStage && !l.bullet:
		case !inStage || !l.bullet || stageFacts.has(key) || isCriteriaKey(key):
			return nil
		default:
			if state, _ := readGlyph(l.content()); state != unmarked {
				return nil
			}
			items = append(items, span{i, md.itemEnd(i)})
			i = md.itemEnd(i) - 1
		}
	}
	if count < 2 {
		return nil
	}
	return items
}

func readStages(in input, md *markdown, items []span) document {
	s := stages{newChecklist(in, md, items)}
	s.keptInProgress = true
	s.notice("%s has no boxes, so each of the %d bullets under its stages is a task; --format prose reads it as one text.", in.name(), len(items))
	s.noticeUnclosed(in, md)
	return s
}

func (s stages) mark(i int, done bool) error { return setCompleted(s.in.Root, s.entries[i].Task, done) }
