package phrase

import (
	"slices"
	"testing"
)

func TestPunctuationIsNeverDoubled(t *testing.T) {
	for _, c := range []struct{ text, clause, sentence string }{
		{"", "", ""},
		{"it failed", "it failed", "it failed."},
		{"it failed.\n", "it failed", "it failed."},
		{"why?", "why", "why?"},
		{"as follows:", "as follows", "as follows."},
		{"失败了。", "失败了", "失败了。"},
		{"it was cut…", "it was cut…", "it was cut…"},
		{`it said "no."`, `it said "no."`, `it said "no."`},
		{"go test ./...", "go test ./...", "go test ./..."},
	} {
		if clause, sentence := Clause(c.text), Sentence(c.text); clause != c.clause || sentence != c.sentence {
			t.Errorf("%q gives the clause %q and the sentence %q", c.text, clause, sentence)
		}
	}
}

func TestMarkdownIsSplitAtItsFences(t *testing.T) {
	got := SplitCode("- a\n  ````go x\n  ```\n    b\n  ````\n```c``` d\n~~~\nopen")
	want := []Part{{Text: "- a\n"}, {Text: "```\n  b\n", IsCode: true, Language: "go", Indent: 2}, {Text: "```c``` d\n"}, {Text: "open", IsCode: true}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
