package look

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/muesli/termenv"
)

var dark = New(termenv.TrueColor, true)

func assertEqual(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func bare(lines []string) string { return Bare(strings.Join(lines, "\n")) }

func TestFiguresAreShort(t *testing.T) {
	for n, want := range map[int64]string{0: "0", 950: "950", 41_234: "41.2k", 412_900: "412k", 999_999: "999k", 1_000_000: "1M"} {
		assertEqual(t, Count(n), want)
	}
	for seconds, want := range map[float64]string{-3: "0s", 0.01: "0.1s", 0.4: "0.4s", 12: "12s", 185: "3m 05s", 2530: "42m", 3600: "1h", 7800: "2h 10m"} {
		assertEqual(t, Span(time.Duration(seconds*float64(time.Second))), want)
	}
}

func TestALineFitsExactlyWhateverItsCharacters(t *testing.T) {
	for _, text := range []string{"", "plain words", "限制限制限制", "a🚦b🇳🇿c⚠️d", "e\u0301e\u0301", "1\ufe0f\u20e3 keycap 2\ufe0f\u20e3", dark.Bad.On("painted 限制")} {
		for width := range 14 {
			if got := Fit(text, width); Width(got) != width {
				t.Errorf("%q is not %d wide", got, width)
			}
		}
	}
}

func TestALineKeepsItsPaintAndNoOtherControl(t *testing.T) {
	assertEqual(t, Fit("\x1b[1ma\x1b[2J\x1b]52;c;eA==\a\r\tb\x1b[0m", 3), "\x1b[1ma b\x1b[0m")
}

func TestInkGoesOnAfterAPaintedPart(t *testing.T) {
	assertEqual(t, Ink("<1>").On("a"+Ink("<2>").On("b")+"c"), "<1>a<2>b"+reset+"<1>c"+reset)
}

func TestAGaugeWarnsFromEightyPercentInColourAndWithoutIt(t *testing.T) {
	for _, c := range []struct {
		fraction float64
		ink      Ink
		want     string
	}{{0.79, dark.Accent, "T ━━━━─ n"}, {0.8, dark.Warn, "T ━━━━─ n !"}, {1.4, dark.Bad, "T ━━━━━ n !"}} {
		got := dark.Gauge("T", "n", c.fraction, 5)
		assertEqual(t, Bare(got), c.want)
		if !strings.Contains(got, string(c.ink)+"━") {
			t.Errorf("at %v the bar is %q", c.fraction, got)
		}
	}
}

func TestWithoutColourTheFocusShowsInTheFrame(t *testing.T) {
	plain := New(termenv.Ascii, true)
	assertEqual(t, bare(plain.Box(Box{Title: "A"}, []string{"x"}, 8, 3)), "╭ A ───╮\n│x     │\n╰──────╯")
	assertEqual(t, bare(plain.Box(Box{Title: "A", Focused: true}, []string{"x"}, 8, 3)), "┏ A ━━━┓\n┃x     ┃\n┗━━━━━━┛")
}

func TestADialogNeverHalvesAWideCharacter(t *testing.T) {
	for _, box := range []string{"[]", "[-]", "[--]", "[---]"} {
		if got := dark.Overlay([]string{"限制限制限制限"}, []string{box}, 14)[0]; Width(got) != 14 || !strings.Contains(got, box) {
			t.Errorf("%s gave %q", box, Bare(got))
		}
	}
}

func TestMarkdownListsHangAndEntitiesStayText(t *testing.T) {
	assertEqual(t, bare(dark.Markdown("- one **two** three four\n- five", 12)), "• one two\n  three four\n• five")
	if got := strings.Join(dark.Markdown("a&#27;[2Jb", 20), ""); strings.Contains(got, "\x1b[2J") {
		t.Errorf("got %q", got)
	}
}

func TestMarkdownKeepsWhatLooksLikeATag(t *testing.T) {
	assertEqual(t, bare(dark.Markdown("It returns a List<String>, or `Vec<T>`.<!-- a marker -->", 60)), "It returns a List<String>, or Vec<T>.")
	assertEqual(t, bare(dark.Markdown("<promise>\nCOMPLETE\n</promise>", 60)), "<promise>\nCOMPLETE\n</promise>")
	assertEqual(t, bare(dark.Markdown("<!-- a marker -->\n<script>\nx\n</script>", 60)), "<script>\nx\n</script>")
}

func TestCodeInMarkdownHasTheColoursOfADiff(t *testing.T) {
	got := dark.Markdown("So:\n```go\nreturn 1\n```", 40)
	assertEqual(t, bare(got), "So:\n\n  return 1")
	assertEqual(t, got[2], "  "+dark.syntax[keywordToken].On("return")+" "+dark.syntax[numberToken].On("1"))
}

func TestTheTerminalsThemeUsesOnlyItsSixteenColours(t *testing.T) {
	theme := Named("terminal", termenv.TrueColor, true)
	drawn := fmt.Sprint(theme.Markdown("# A\n> b `c`\n```go\nreturn 1\n```", 40), *theme)
	if !strings.Contains(drawn, "\x1b[35m") || strings.Contains(drawn, "8;2;") || strings.Contains(drawn, "8;5;") {
		t.Errorf("got %q", drawn)
	}
}
