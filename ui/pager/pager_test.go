package pager

import (
	"strconv"
	"strings"
	"testing"

	"github.com/muesli/termenv"

	"ralph/ui/look"
)

func numbered(n int) *Block {
	text := "n" + strconv.Itoa(n)
	return &Block{Text: text, Draw: func(int) []string { return []string{text} }}
}

// counting is a window of three lines on the numbers up to n.
func counting(n int, tails bool) *Pager {
	p := New(look.New(termenv.Ascii, true), tails)
	p.Resize(20, 3)
	for i := range n {
		p.Append(numbered(i + 1))
	}
	return p
}

func shows(t *testing.T, p *Pager, want string) {
	t.Helper()
	if got := strings.Join(strings.Fields(look.Bare(strings.Join(p.View(), " "))), " "); got != want {
		t.Fatalf("it shows %q, not %q", got, want)
	}
}

func TestATailIsFollowedUntilScrolledAwayFromAndAgainAtTheEnd(t *testing.T) {
	p := counting(5, true)
	shows(t, p, "n3 n4 n5")
	p.Scroll(-1)
	p.Append(numbered(6))
	shows(t, p, "n2 n3 n4")
	p.Scroll(50)
	p.Append(numbered(7))
	shows(t, p, "n5 n6 n7")
	p.Scroll(-50)
	shows(t, p, "n1 n2 n3")
}

func TestOnlyWhatIsInViewIsDrawnAndOnlyOnce(t *testing.T) {
	p, drawn := counting(0, true), 0
	for range 10_000 {
		p.Append(&Block{Draw: func(int) []string { drawn++; return []string{"x"} }})
	}
	p.View()
	p.View()
	if drawn != 3 {
		t.Fatalf("%d blocks were drawn", drawn)
	}
}

func TestTheViewStaysPutWhenTheStartIsReplaced(t *testing.T) {
	p := counting(9, false)
	p.Scroll(4)
	p.Splice(3, []*Block{numbered(0)})
	shows(t, p, "n5 n6 n7")
	p.Home()
	shows(t, p, "n0 n4 n5")
}

func TestAShorterDocumentPullsTheViewBack(t *testing.T) {
	p := counting(9, false)
	p.End()
	p.Set(p.Blocks()[:2])
	shows(t, p, "n1 n2")
}

func TestASearchGoesRoundTheEnds(t *testing.T) {
	p := counting(30, false)
	p.Search("N3")
	shows(t, p, "n1 n2 n3")
	p.Next(1)
	shows(t, p, "n28 n29 n30")
	p.Next(1)
	shows(t, p, "n3 n4 n5")
	if p.Search("n.") {
		t.Fatal("the query was taken for a pattern")
	}
}

func TestASearchOfATailStartsWithTheLatest(t *testing.T) {
	p := counting(30, true)
	p.Search("n1")
	shows(t, p, "n19 n20 n21")
}

func TestABlockOpensWithoutLosingItsFirstLine(t *testing.T) {
	p, b := counting(5, true), &Block{Stop: true, Opens: true}
	b.Draw = func(int) []string {
		if b.Open {
			return strings.Fields("call a b c d")
		}
		return []string{"call"}
	}
	p.Append(b)
	p.Activate()
	shows(t, p, "▌call a b")
	p.Activate()
	p.Append(numbered(6))
	shows(t, p, "n5 ▌call n6")
}
