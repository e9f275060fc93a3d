package diff

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/muesli/termenv"

	"ralph/loop/event"
	"ralph/ui/look"
	"ralph/ui/pager"
)

var theme = look.New(termenv.TrueColor, true)

func remark(text string) Line { return Line{Sign: '@', Text: text} }

func TestEveryKindOfChangeIsRead(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []File
	}{
		"nothing": {"", nil},
		"lines that look like headings": {
			"diff --git a/q.sql b/q.sql\n--- a/q.sql\n+++ b/q.sql\n@@ -7,2 +9,2 @@ begin\n--- old\n+++ new\n same\n\\ No newline at end of file\n",
			[]File{{Path: "q.sql", Status: "modified", Added: 1, Removed: 1, Lines: []Line{
				remark("begin"), {Sign: '-', Old: 7, Text: "-- old"}, {Sign: '+', New: 9, Text: "++ new"}, {Sign: ' ', Old: 8, New: 10, Text: "same"}, remark("No newline at end of file"),
			}}},
		},
		"a name with spaces": {"diff --git a/a b/c d b/a b/c d\nnew file mode 100644\n", []File{{Path: "a b/c d", Status: "added"}}},
		"a quoted name":      {`diff --git "a/\303\251\033[31m.go" "b/\303\251\033[31m.go"` + "\ndeleted file mode 100644\n", []File{{Path: "é.go", Status: "deleted"}}},
		"a rename": {
			"diff --git a/old.go b/much/newer.go\nrename from old.go\nrename to much/newer.go\n",
			[]File{{Path: "much/newer.go", From: "old.go", Status: "renamed"}},
		},
		"a binary file": {
			"diff --git a/x.png b/x.png\nindex 1a..2b\nBinary files a/x.png and b/x.png differ\n",
			[]File{{Path: "x.png", Status: "modified", Blobs: "1a..2b", Binary: true, Lines: []Line{remark("A binary file, which is not shown")}}},
		},
		"a file that the run has found to be generated": {
			"diff --git a/x.go b/x.go\n" + event.GeneratedHeading + "\n", []File{{Path: "x.go", Status: "modified", Generated: true}},
		},
		"bare hunks, with an escape sequence that never ends": {
			"@@ -1 +1 @@\n-a\x1b]0;\n+b\n@@ -40 +40 @@\n c\n",
			[]File{{Status: "modified", Added: 1, Removed: 1, Lines: []Line{
				{Sign: '-', Old: 1, Text: "a"}, {Sign: '+', New: 1, Text: "b"}, remark(""), {Sign: ' ', Old: 40, New: 40, Text: "c"},
			}}},
		},
	} {
		if diff := cmp.Diff(c.want, Parse(c.text)); diff != "" {
			t.Errorf("%s (-want +got)\n%s", name, diff)
		}
	}
}

func assertRows(t *testing.T, rows []string, want ...string) {
	t.Helper()
	for i, row := range rows {
		rows[i] = strings.TrimRight(look.Bare(row), " ")
	}
	if diff := cmp.Diff(want, rows); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestALongLineWrapsBetweenWordsAndHidesNothing(t *testing.T) {
	file := Parse("@@ -0,0 +1,3 @@\n+\treturn limiter.Allow(key)\n+abcdefghijklmnopqrstuvwxyz\n+限制限制限制限制限制限\n")[0]
	assertRows(t, Draw(theme, file, 26),
		"  1 +     return", "  ↳ +     limiter.Allow(", "  ↳ +     key)",
		"  2 + abcdefghijklmnopqrst", "  ↳ + uvwxyz",
		"  3 + 限制限制限制限制限制", "  ↳ + 限")
}

func TestAChangeOfLineEndingShows(t *testing.T) {
	assertRows(t, Draw(theme, Parse("@@ -1 +1 @@\n-same\r\n+same\n")[0], 20), "  1 - same␍", "  1 + same")
}

func TestChangedWordsAreMarkedEvenWithoutColour(t *testing.T) {
	marked := regexp.MustCompile("\x1b\\[1;4[;4]*m([^\x1b]*)")
	for hunk, want := range map[string][]string{
		"-now := time.Now()\n+now := b.clock.Now()\n":  {"time", "b.clock"},
		"-每个键十次\n+每个键五次\n":                             {"十", "五"},
		"-nothing alike here\n+return fmt.Errorf(x)\n": nil,
	} {
		var got []string
		rows := Draw(look.New(termenv.Ascii, true), Parse("@@ -1 +1 @@\n" + hunk)[0], 60)
		for _, match := range marked.FindAllStringSubmatch(strings.Join(rows, "\n"), -1) {
			got = append(got, match[1])
		}
		if !slices.Equal(got, want) {
			t.Errorf("in %q the marks are on %q, want %q", hunk, got, want)
		}
	}
}

func show(text string, layout Layout, width, height int) *pager.Pager {
	view := NewView(theme, "Task 1", "", Parse(text), layout)
	view.Fold(Seen{}, nil)
	p := pager.New(theme, false)
	p.Set(view.Blocks(layout))
	p.Resize(width, height)
	return p
}

func TestSideBySideALineStandsBesideItsNewForm(t *testing.T) {
	p := show("diff --git a/a.go b/a.go\n@@ -1,3 +1,3 @@\n-take(one)\n-gone\n+// Why.\n+take(two)\n end\n", TwoColumns, 43, 4)
	p.End()
	if got, want := p.Current().Place, (pager.Place{File: "a.go", Old: 3, New: 3}); got != want {
		t.Errorf("the last row is at %v, want %v", got, want)
	}
	assertRows(t, p.View(),
		"                     │  1 + // Why.",
		"   1 - take(one)     │  2 + take(two)",
		"   2 - gone          │",
		"▌  3   end           │  3   end")
}

func addedFile(path string, lines int) string {
	return fmt.Sprintf("diff --git a/%s b/%[1]s\nnew file mode 100644\n@@ -0,0 +1,%d @@\n%s", path, lines, strings.Repeat("+return\n", lines))
}

func TestTheListOfFilesLeadsToEach(t *testing.T) {
	p := show(addedFile("a.go", 300)+addedFile("b.go", 300), OneColumn, 40, 5)
	assertRows(t, p.View()[:1], " Task 1  2 files +600 −0")
	p.Click(2)
	if top := look.Bare(p.View()[0]); !strings.Contains(top, "b.go added") {
		t.Errorf("the click led to %q", top)
	}
}

func TestOnlyWhatIsInViewIsColoured(t *testing.T) {
	view := NewView(theme, "", "", Parse(addedFile("a.go", 5000)), OneColumn)
	view.Fold(Seen{}, nil)
	p := pager.New(theme, false)
	p.Set(view.Blocks(OneColumn))
	p.Resize(80, 20)
	p.End()
	p.Search("nowhere")
	plain := p.View()
	colouring := view.TakeColouring()
	colouring.Run()
	colouring.Apply()
	if after := p.View(); slices.Equal(after, plain) || look.Bare(after[0]) != look.Bare(plain[0]) {
		t.Errorf("colouring turned %q into %q", plain[0], after[0])
	}
	coloured := 0
	for _, line := range view.Sections[0].lines {
		if line.passage.coloured {
			coloured++
		}
	}
	if coloured < 20 || coloured > 2*maxPassageLines {
		t.Errorf("%d lines are coloured", coloured)
	}
}
