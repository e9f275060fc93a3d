package pager

import (
	"strconv"
	"strings"
	"testing"

	"github.com/muesli/termenv"

	"ralph/ui/look"
)

func numberBlock(n int) *Block {
	text := "n" + strconv.Itoa(n)
	return &Block{Text: text, Draw: func(int) []string { return []string{text} }}
}

// pagerOfNumbers is a window of three lines on the numbers up to n.
func pagerOfNumbers(n int, tails bool) *Pager {
	p := New(look.New(termenv.Ascii, true), tails)
	p.Resize(20, 3)
	for i := range n {
		p.Append(numberBlock(i + 1))
	}
	return p
}

func assertShows(t *testing.T, p *Pager, want string) {
	t.Helper()
	view := look.Bare(strings.Join(p.View(), " "))
	if got := strings.Join(strings.Fields(view), " "); got != want {
		t.Fatalf("it shows %q, not %q", got, want)
	}
}

func TestATailIsFollowedUntilScrolledAwayFromAndAgainAtTheEnd(t *testing.T) {
	p := pagerOfNumbers(5, true)
	assertShows(t, p, "n3 n4 n5")
	p.Scroll(-1)
	p.Append(numberBlock(6))
	assertShows(t, p, "n2 n3 n4")
	p.Scroll(50)
	p.Append(numberBlock(7))
	assertShows(t, p, "n5 n6 n7")
	p.Scroll(-50)
	assertShows(t, p, "n1 n2 n3")
}

func TestOnlyWhatIsInViewIsDrawnAndOnlyOnce(t *testing.T) {
	p := pagerOfNumbers(0, true)
	drawn := 0
	for range 10_000 {
		p.Append(&Block{Draw: func(int) []string {
			drawn++
			return []string{"x"}
		}})
	}
	p.View()
	p.View()
	if drawn != 3 {
		t.Fatalf("%d blocks were drawn", drawn)
	}
}

func TestTheViewStaysPutWhenTheStartIsReplaced(t *testing.T) {
	p := pagerOfNumbers(9, false)
	p.Scroll(4)
	p.Splice(3, []*Block{numberBlock(0)})
	assertShows(t, p, "n5 n6 n7")
	p.Home()
	assertShows(t, p, "n0 n4 n5")
}

func TestAShorterDocumentPullsTheViewBack(t *testing.T) {
	p := pagerOfNumbers(9, false)
	p.End()
	p.Set(p.Blocks()[:2])
	assertShows(t, p, "n1 n2")
}

func TestASearchGoesRoundTheEnds(t *testing.T) {
	p := pagerOfNumbers(30, false)
	p.Search("N3")
	assertShows(t, p, "n1 n2 n3")
	p.Next(1)
	assertShows(t, p, "n28 n29 n30")
	p.Next(1)
	assertShows(t, p, "n3 n4 n5")
	if p.Search("n.") {
		t.Fatal("the query was taken for a pattern")
	}
}

func TestASearchOfATailStartsWithTheLatest(t *testing.T) {
	p := pagerOfNumbers(30, true)
	p.Search("n1")
	assertShows(t, p, "n19 n20 n21")
}

func TestABlockOpensWithoutLosingItsFirstLine(t *testing.T) {
	p := pagerOfNumbers(5, true)
	b := &Block{Stop: true, Opens: true}
	b.Draw = func(int) []string {
		if b.Open {
			return strings.Fields("call a b c d")
		}
		return []string{"call"}
	}
	p.Append(b)
	p.Activate()
	assertShows(t, p, "▌call a b")
	p.Activate()
	p.Append(numberBlock(6))
	assertShows(t, p, "n5 ▌call n6")
}
