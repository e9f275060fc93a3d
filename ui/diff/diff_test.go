package diff

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/muesli/termenv"

	"ralph/ui/look"
	"ralph/ui/pager"
)

var theme = look.New(termenv.TrueColor, true)

func TestEveryKindOfChangeIsRead(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []File
	}{
		"nothing": {"", nil},
		"lines that look like headings": {
			"diff --git a/q.sql b/q.sql\n--- a/q.sql\n+++ b/q.sql\n@@ -7,2 +9,2 @@ begin\n--- old\n+++ new\n same\n\\ No newline at end of file\n",
			[]File{{"q.sql", "modified", 1, 1, []Line{{'@', 0, "begin"}, {'-', 7, "-- old"}, {'+', 9, "++ new"}, {' ', 10, "same"}, {'@', 0, "No newline at end of file"}}}},
		},
		"a name with spaces": {"diff --git a/a b/c d b/a b/c d\nnew file mode 100644\n", []File{{Path: "a b/c d", Status: "added"}}},
		"a quoted name":      {`diff --git "a/\303\251.go" "b/\303\251.go"` + "\ndeleted file mode 100644\n", []File{{Path: "é.go", Status: "deleted"}}},
		"a rename": {
			"diff --git a/old.go b/much/newer.go\nrename from old.go\nrename to much/newer.go\n",
			[]File{{Path: "much/newer.go", Status: "renamed", Lines: []Line{{'@', 0, "rename from old.go"}}}},
		},
		"a binary file": {
			"diff --git a/x.png b/x.png\nBinary files a/x.png and b/x.png differ\n",
			[]File{{Path: "x.png", Status: "modified", Lines: []Line{{'@', 0, "Binary files a/x.png and b/x.png differ"}}}},
		},
		"bare hunks": {
			"@@ -1 +1 @@\n-a\n+b\n@@ -40 +40 @@\n c\n",
			[]File{{"", "modified", 1, 1, []Line{{'-', 1, "a"}, {'+', 1, "b"}, {'@', 0, ""}, {' ', 40, "c"}}}},
		},
	} {
		if diff := cmp.Diff(c.want, Parse(c.text)); diff != "" {
			t.Errorf("%s (-want +got)\n%s", name, diff)
		}
	}
}

func TestALongLineWrapsAndHidesNothing(t *testing.T) {
	got := look.Bare(strings.Join(Draw(theme, []Line{{'+', 12, "abcdefghijkl"}}, 12), "\n"))
	if want := "  12 + abcde\n   ↳ + fghij\n   ↳ + kl"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTheListOfFilesLeadsToEach(t *testing.T) {
	lines := slices.Repeat([]Line{{'+', 1, "x"}}, 3*linesInBlock)
	p := pager.New(theme, false)
	p.Set(Blocks(theme, "Task 1", []File{{"a.go", "added", 300, 0, lines}, {"b.go", "modified", 300, 0, lines}}))
	p.Resize(40, 5)
	if top := look.Bare(p.View()[0]); top != " Task 1  2 files +600 −0" {
		t.Errorf("the heading is %q", top)
	}
	p.Click(2)
	if top := look.Bare(p.View()[0]); !strings.Contains(top, "b.go modified") {
		t.Errorf("the click led to %q", top)
	}
}
