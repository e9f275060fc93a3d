package event

import (
	"encoding/json"
	"flag"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode"

	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the same cases every time, unless -rapid.seed names others

// fill gives every field a value, so that one which JSON or masking passes over shows.
func fill(v reflect.Value, text string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(text)
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(7)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), text)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() && field.Tag.Get("scrub") != "-" {
				fill(v.Field(i), text)
			}
		}
	default:
	}
}

func filled(typ reflect.Type, text string) Body {
	v := reflect.New(typ).Elem()
	fill(v, text)
	return v.Interface().(Body)
}

func TestEveryEventIsReadBackAsItWasWritten(t *testing.T) {
	for name, typ := range bodyTypes {
		written := Event{Time: time.Unix(1, 0).UTC(), Task: "US-1", Body: filled(typ, "text")}
		line, err := json.Marshal(written)
		var read Event
		if err == nil {
			err = json.Unmarshal(line, &read)
		}
		if err != nil || !reflect.DeepEqual(read, written) {
			t.Errorf("%s: %s was read as %+v (%v)", name, line, read, err)
		}
	}
}

func TestScrubbingReachesAllTextAndLeavesTheOriginal(t *testing.T) {
	for name, typ := range bodyTypes {
		body := filled(typ, "secret")
		scrubbed := Scrub(body, func(text string) string { return strings.ReplaceAll(text, "secret", "***") })
		if !reflect.DeepEqual(scrubbed, filled(typ, "***")) || !reflect.DeepEqual(body, filled(typ, "secret")) {
			t.Errorf("%s: %+v became %+v", name, body, scrubbed)
		}
	}
}

func TestPrintableTextHasNothingForATerminalToActOn(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"\x1b", "[", "]", "2J", "0;title", "\a", "\r", "\u009b", "\u202e", "\xff", "a", "é", "\n"})
	rapid.Check(t, func(t *rapid.T) {
		text := Printable(strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""))
		if strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) || r == '\u202e' }) {
			t.Fatalf("%q", text)
		}
	})
}

func TestTimeHeldOrLostToACrashIsNotCounted(t *testing.T) {
	var s State
	for _, step := range []struct {
		second int64
		body   Body
	}{
		{0, RunStarted{Run: "r"}}, {10, Held{}}, {100, Released{}}, {105, PauseRequested{}},
		{1000, RunStarted{Run: "r", Resumed: true}}, {1001, RunEnded{}},
	} {
		s.Apply(Event{Time: time.Unix(step.second, 0), Body: step.body})
	}
	if s.Worked != 16*time.Second || s.Budget.Time != s.Worked {
		t.Fatalf("worked %s, and %s against the limit", s.Worked, s.Budget.Time)
	}
}
