package diff

import (
	"reflect"
	"testing"

	"ralph/loop/event"
	"ralph/ui/look"
	"ralph/ui/pager"
)

const twoHunks = "@@ -1,5 +1,5 @@\n+new\n a\n-b\n c\n d\n e\n@@ -20,4 +20,4 @@\n t\n u\n v\n-w\n\\ No newline at end of file\n+w\n"

func TestADropTakesEveryHunkThatItsRowsTouch(t *testing.T) {
	section := NewView(&look.Theme{}, "", "", Parse(twoHunks), OneColumn).Sections[0]
	lines := func(from, to int) *event.Hunk {
		return &event.Hunk{Old: event.Lines{From: from, To: to}, New: event.Lines{From: from, To: to}}
	}
	for _, each := range []struct {
		first, last pager.Place
		want        *event.Hunk
	}{
		{pager.Place{New: 1}, pager.Place{New: 1}, lines(0, 2)},
		{pager.Place{Old: 5, New: 5}, pager.Place{Old: 5, New: 5}, lines(0, 2)},
		{pager.Place{Old: 23}, pager.Place{Old: 23}, lines(22, 23)},
		{pager.Place{Old: 2}, pager.Place{New: 23}, lines(0, 23)},
		{pager.Place{}, pager.Place{}, nil},
	} {
		if drop, found := section.DropOf(each.first, each.last); !found || !reflect.DeepEqual(drop.Hunk, each.want) {
			t.Errorf("%v to %v drops %+v, want %+v", each.first, each.last, drop.Hunk, each.want)
		}
	}
}
