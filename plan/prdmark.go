package plan

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// changeToMark sets every field of the story that tells its state, or adds one.
func (p *prd) changeToMark(index int, done bool) markChange {
	story := p.stories[index]
	if story.kind == scalarNode || p.isExport {
		return markChange{inProgressFile: true, advice: adviceOnProgress}
	}
	style := p.markStyle()
	flags, status := stateFields(story)
	var edits []edit
	subtaskFlags, subtaskStatuses := subtaskStates(story)
	for _, flag := range slices.Concat(flags, subtaskFlags) {
		if (flagState(flag) == finished) != done {
			edits = append(edits, flag.replaceLiteral(p.in.Body, respellFlag(flag.text, done)))
		}
	}
	// Beside a flag, a status that is no state, such as 404, is the task's own business.
	statuses := subtaskStatuses
	if status != nil && (statusState(status) != unmarked || len(flags) == 0) {
		statuses = append(statuses, status)
	}
	for _, field := range statuses {
		if (statusState(field) == finished) != done {
			edits = append(edits, field.replaceString(p.in.Body, style.words.respellStatus(field.text, done)))
		}
	}
	if inProgress := story.get(inProgressKeys); done && inProgress != nil && inProgress.text == "true" {
		edits = append(edits, inProgress.replaceLiteral(p.in.Body, "false"))
	}
	if len(flags) == 0 && status == nil {
		name, value := style.doneField(story)
		edits = append(edits, story.insertMember(p.in.Text, name, value))
	}
	return markChange{
		edits:       edits,
		isPlainSwap: status == nil && story.get(subtaskKeys) == nil && areJSONBooleans(flags),
		place:       ":" + story.place(p.in.Body),
		advice:      `give it a plain "completed: false" line of its own`,
	}
}

// areJSONBooleans is false of YAML, where an alias can give one value to several tasks.
func areJSONBooleans(flags []*node) bool {
	for _, flag := range flags {
		if flag.json == nil || flag.text != "true" && flag.text != "false" {
			return false
		}
	}
	return len(flags) > 0
}

// respellFlag turns "no" into "yes" and 0 into 1. A flag that has no opposite becomes true or false.
func respellFlag(old string, done bool) string {
	if opposites[fold(old)] == "" {
		return strconv.FormatBool(done)
	}
	return spellLike(old, done)
}

// markStyle is how the stories of one file tell their state.
type markStyle struct {
	// flagName and statusName are the first such keys in the file, or "".
	flagName, statusName string
	words                vocabulary
}

func (p *prd) markStyle() markStyle {
	style := markStyle{words: vocabulary{}}
	maps.Copy(style.words, p.toolWords)
	for _, story := range p.stories {
		flags, status := stateFields(story)
		if len(flags) > 0 {
			style.flagName = cmp.Or(style.flagName, flags[0].name)
		}
		if status != nil {
			style.statusName = cmp.Or(style.statusName, status.name)
			style.words.learn(statusWords[fold(status.text)], status.text)
		}
	}
	return style
}

// doneField is the member that marks a story as done which has no state field yet.
func (s markStyle) doneField(story *node) (name, value string) {
	switch {
	case s.flagName != "":
		return s.flagName, "true"
	case s.statusName != "" || s.words[finished] != "":
		return cmp.Or(s.statusName, "status"), strconv.Quote(s.words.respellStatus("", true))
	case story.yaml != nil:
		return "completed", "true"
	default:
		return "passes", "true"
	}
}
