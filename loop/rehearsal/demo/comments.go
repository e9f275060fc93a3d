package demo

import (
	"fmt"
	"regexp"
	"strings"

	"ralph/loop/rehearsal"
)

// explanation is a line that explains a task's code, and the text of its file that it goes before.
type explanation struct{ file, before, line string }

// explanations are what the script adds when the user comments on a task, whatever the comment says.
var explanations = map[string]explanation{
	wordsTask:   {"words.js", "export function countWords", "// A word is whatever stands between white space, so \"well-known\" is one.\n"},
	minutesTask: {"minutes.js", "const WORDS_A_MINUTE", "// A cautious pace for an adult who reads from a screen.\n"},
	commandTask: {"cli.js", "const file", "// Usage: node cli.js FILE\n"},
}

// usersComment finds the number of each comment that Ralph passes on.
var usersComment = regexp.MustCompile(`Comment (\d+), on `)

// answerComments plays a task that the user has rejected with comments. It is false for any other.
func (p project) answerComments(r rehearsal.Request) (reply rehearsal.Reply, hasComments bool) {
	comments := usersComment.FindAllStringSubmatch(r.Prompt, -1)
	wanted, isKnown := explanations[r.Task()]
	code := p.read(wanted.file)
	if len(comments) == 0 || !isKnown || !strings.Contains(code, wanted.before) {
		return reply, false
	}
	if !strings.Contains(code, wanted.line) {
		edit := p.edit(wanted.file, wanted.before, wanted.line+wanted.before)
		return edit.Saying("This model is a script, so it answers any comment by explaining the code."), true
	}
	answer := "I have explained it in " + wanted.file + "."
	if r.Turn == 0 {
		answer = "I am a script, and have explained all that I can."
	}
	var answers strings.Builder
	for _, comment := range comments {
		fmt.Fprintf(&answers, "Comment %s: %s\n", comment[1], answer)
	}
	return rehearsal.Finish(answers.String()), true
}
