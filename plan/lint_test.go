//go:build markdown

package plan

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// awkwardText draws what a model might write, and much that it should not.
var awkwardText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
	" ", " ", " ", "  ", "\n", "\n\n", "\t", "word", "Ünï", "日本語", "🙂", "1", "2.", "3)", strings.Repeat("long ", 30),
	"*", "**", "_", "__", "`", "``", "```", "`a b`", "~~", "#", "## ", "- ", "+ ", "> ", "=", "---", "|", ":", ".", "!", "?", ",", ";", "。",
	"[", "]", "(", ")", "[x]", "[a](b)", "![", "[^1]", "<", ">", "<b>", "<!--", "-->", "&", "&amp;", `\`, "$", "{{", "}}", "{%", `"`, "'",
	"https://example.com/a_b", "www.example.com", "me@example.com", "snake_case", "\u202e", "\u00a0", "\u200b", "\x1b[2J",
}), 1, 8), func(parts []string) string { return strings.Join(parts, "") })

// The two programs have to be on the PATH.
func TestProgressPassesPrettierAndMarkdownlintWhateverItIsToldOf(t *testing.T) {
	root := t.TempDir()
	for seed := range 200 {
		texts := rapid.SliceOfN(awkwardText, 9, 9).Example(seed)
		src := Source{Root: filepath.Join(root, fmt.Sprint(seed)), Text: "x"}
		if seed%2 == 1 {
			put(t, src.Root, "PROGRESS.md", "# Notes\n\nMine.\n\n## Learnings\n\n- One of mine\n")
		}
		p := &Plan{Name: texts[0]}
		for _, done := range []bool{false, false, true} {
			check(t, Record(src, p, Entry{
				Task: Task{Title: texts[1] + "a" + texts[0]}, Done: done, Summary: texts[2], Reason: texts[3], Learnings: texts[4:7], ReviewNotes: texts[7:], Time: noon,
			}, "full"))
		}
	}
	for _, command := range [][]string{{"prettier", "--check", "."}, {"markdownlint", "."}} {
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Dir = root
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", command[0], err, output)
		}
	}
}
