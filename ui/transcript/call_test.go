package transcript

import (
	"strings"
	"testing"

	"ralph/ui/look"
)

func TestAnEditOfSeveralFilesShowsEachWithItsOwnCounts(t *testing.T) {
	c := &call{isDiff: true}
	c.block.Text = "diff --git a/old b/new\nrename from old\nrename to new\n@@ -1 +1,2 @@\n-a\n+b\n+c\n" +
		"diff --git a/gone b/gone\ndeleted file mode 100644\n@@ -1 +0,0 @@\n-d\n"
	drawn := look.Bare(strings.Join(c.drawOutput(theme, "", 40), "\n"))
	got := strings.Join(strings.Fields(drawn), " ")
	want := "R new " + look.Bare(theme.Lines(2, 1)) + " from old 1 - a 1 + b 2 + c D gone " + look.Bare(theme.Lines(0, 1)) + " 1 - d"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
