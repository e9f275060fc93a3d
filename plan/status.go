package plan

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// state is what a mark says of a task.
type state uint8

const (
	unmarked state = iota
	todo
	started
	finished
	dropped
)

func (t *Task) setState(s state) {
	t.Done = s == finished
	t.Dropped = s == dropped
}

// statesOf maps each word of the lists to its state.
func statesOf(lists map[state]string) map[string]state {
	states := map[string]state{}
	for s, list := range lists {
		for word := range strings.FieldsSeq(list) {
			states[word] = s
		}
	}
	return states
}

// statusWords maps the folded words of status fields to what they mean.
var statusWords = statesOf(map[state]string{
	todo: "todo pending open notstarted notdone notcomplete notcompleted notimplemented incomplete planned backlog ready new queued draft failing false no " +
		"readyfordev readyfordevelopment readytostart drafted approved proposed unstarted notyetstarted waiting next upcoming tbd " +
		"待办 待开始 未开始 未完成 待处理 未着手 대기 예정 offen pendiente pendente àfaire ожидает",
	started: "inprogress doing wip started active ongoing blocked inreview review partial partiallycomplete partiallydone failed onhold " +
		"readyforreview needsreview codereview underreview testing intesting qa paused indevelopment working hooked " +
		"进行中 進行中 진행중 inarbeit enprogreso encurso emandamento encours вработе",
	finished: "done complete completed finished passed passes passing pass closed resolved implemented shipped merged verified fixed true yes " +
		"完成 已完成 完了 済 済み 実装済み 対応済み 已实现 완료 erledigt fertig abgeschlossen hecho completado completada concluído concluída feito terminé fait готово выполнено",
	dropped: "dropped cancelled canceled skipped skip wontdo wontfix abandoned obsolete removed rejected deferred descoped superseded deprecated duplicate tombstone archived 已取消",
})

// glyphs are the emoji and symbols that stand for a state.
var glyphs = statesOf(map[state]string{
	todo:     "☐ ⬜ 🔲 ◻ □ ⚪",
	started:  "🚧 🔄 ⏳ 🟡 ❌ 🔴",
	finished: "✅ ☑ ✔ ✓ ☒",
	dropped:  "🚫",
})

// boxMarks are what may stand between the brackets of a box.
var boxMarks = statesOf(map[state]string{started: "- / > ! ? .", finished: "x X", dropped: "~"})

// readGlyph reads a status emoji at the start of text, and returns its length.
func readGlyph(text string) (state, int) {
	// Every glyph takes three bytes or more, which spares most lines the look-up.
	_, size := utf8.DecodeRuneInString(text)
	if size < 3 || glyphs[text[:size]] == unmarked {
		return unmarked, 0
	}
	const emojiSelector = "\uFE0F"
	rest := strings.TrimPrefix(text[size:], emojiSelector)
	return glyphs[text[:size]], len(text) - len(rest)
}

// readBox reads a box such as "[x]" at the start of text, and returns its length.
func readBox(text string) (state, int) {
	if !strings.HasPrefix(text, "[") {
		return unmarked, 0
	}
	end := strings.IndexByte(prefix(text, 10), ']')
	if end < 0 {
		return unmarked, 0
	}
	inside := strings.TrimSpace(text[1:end])
	if inside == "" {
		return todo, end + 1
	}
	s, _ := readGlyph(inside)
	if s == unmarked {
		s = boxMarks[inside]
	}
	isLink := strings.HasPrefix(text[end+1:], "(")
	if s == unmarked || isLink {
		return unmarked, 0
	}
	return s, end + 1
}

var (
	phrase = regexp.MustCompile(`^\pL+(?:[ _'-]\pL+)*`)
	dated  = regexp.MustCompile(` (?:on|in|at|by)\b.*`)
)

// readStatus reads a mark, a status word or both at the start of text, and returns their length.
func readStatus(text string) (state, int) {
	// In "[ ] Done" the word is the box's label, so the box alone counts.
	if strings.HasPrefix(text, "[") {
		return readBox(text)
	}
	// Most statuses are one plain word, which needs no pattern.
	if said := statusWords[text]; said != unmarked {
		return said, len(text)
	}
	glyph, glyphSize := readGlyph(text)
	rest := strings.TrimLeft(text[glyphSize:], " ")
	word := phrase.FindString(rest)
	if statusWords[fold(word)] == unmarked {
		word = dated.ReplaceAllString(word, "")
	}
	said := statusWords[fold(word)]
	if said == unmarked {
		return glyph, glyphSize
	}
	rest = rest[len(word):]
	// A glyph after the word, as in "Done ✅", is part of the status.
	afterSpace := strings.TrimLeft(rest, " ")
	if _, size := readGlyph(afterSpace); size > 0 {
		rest = afterSpace[size:]
	}
	return said, len(text) - len(rest)
}
