package secret

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ralph/config/textfile"
	"ralph/loop/event"
)

const value = "s3cr3tValue0123456789"

func TestASecretIsMaskedHoweverItsFileSpellsIt(t *testing.T) {
	for _, text := range []string{
		"API_KEY=%", "\uFEFFAPI_KEY=%\r\n", "A=1\rAPI_KEY=%\r", "  export API_KEY = '%'  ", `API_KEY="%" # the "live" one`, "API_KEY=% # live", "STRIPE=%", "# OLD_KEY=%",
		"DATABASE_URL=postgres://me:%@localhost/db", "https://me:%@example.com", "CERT=\"%\nmore\"", "CERT=\"more\n%\"", "-----BEGIN KEY-----\n%\n-----END KEY-----",
		"db:\n  password: %\n", "token = \"%\"", "{\n  \"token\": \"%\",\n  \"a\": 1\n}", `{"user":"me","token":"%","a":"b"}`, "machine example.com login me password %",
	} {
		var s Set
		s.add(findIn(strings.ReplaceAll(text, "%", value)))
		if got := s.Clean("it is " + value + "."); got != "it is ***." || !s.In("key := `"+value+"`") {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestASettingIsNoSecret(t *testing.T) {
	const text = "development 3000 127.0.0.1:8080 http://localhost:3000/api ./data/app.db true A_VERY_LONG_UNSET_NAME= ------------------ rotate"
	var s Set
	s.add(findIn("NODE_ENV=development\nPORT=3000\nHOST=127.0.0.1:8080\nURL=http://localhost:3000/api\nDB=./data/app.db\nAUTH=true\n" +
		"A_VERY_LONG_UNSET_NAME=\n# ------------------\n# keys: rotate\nMODEL=gpt-4o-mini-2024-07-18\n"))
	if got := s.Clean(text); got != text {
		t.Errorf("got %q", got)
	}
	if s.In(`const model = "gpt-4o-mini-2024-07-18"`) {
		t.Error("a source file that names the model would be kept out of the commit")
	}
}

func TestCodeStaysReadableAndStillGivesNoPasswordAway(t *testing.T) {
	var s Set
	s.add(findIn("POSTGRES_PASSWORD=postgres\nDB_PASSWORD=sunflower\nCOOKIE_NAME=session_id\nMODEL=gpt-4o-mini-2024-07-18\nSMTP_PASS=hunter22\n"))
	const code = `sql.Open("postgres"); draw("sunflower"); cookie("session_id"); ask("gpt-4o-mini-2024-07-18")`
	if got := s.CleanCode(code); got != code || s.In(code) {
		t.Errorf("got %q", got)
	}
	for text, want := range map[string]string{
		"DB_PASSWORD=sunflower": "DB_PASSWORD=***", "mysql://me:sunflower@db": "mysql://me:***@db", `login("hunter22")`: `login("***")`,
	} {
		if got := s.CleanCode(text); got != want || !s.In(text) {
			t.Errorf("%q gives %q", text, got)
		}
	}
	if got := s.Clean("postgres took sunflower"); got != "postgres took ***" {
		t.Errorf("got %q", got)
	}
}

func TestSecretsAreReadFromSecretFilesOnly(t *testing.T) {
	root := t.TempDir()
	texts := map[string]string{".env": "KEY=tracked-1\nSALT=example-1", ".env.example": "SALT=example-1", "api/.env.local": "KEY=nested-1", "notes": "KEY=notes-1"}
	for name, text := range texts {
		if err := (textfile.Text{Body: text}).Write(filepath.Join(root, name)); err != nil {
			t.Fatal(err)
		}
	}
	var s Set
	s.AddFiles(root, []string{"api/.env.local", "notes"})
	if got := s.Clean("tracked-1 example-1 nested-1 notes-1"); got != "*** example-1 *** notes-1" {
		t.Errorf("got %q", got)
	}
}

// Two letters make secrets that overlap, and that begin with one another.
func TestAStreamIsMaskedAsAWholeWhereverItIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first := rapid.StringMatching(`[aé]{6,8}`).Draw(t, "first")
		values := []string{first, first + rapid.StringMatching(`[aé]{1,6}`).Draw(t, "more"), rapid.StringMatching(`[aé]{6,8}`).Draw(t, "other")}
		m := Masker{Set: &Set{}}
		m.Set.Add(values...)
		whole := strings.Join(rapid.SliceOfN(rapid.SampledFrom(append(values, "a", "é", " ")), 1, 8).Draw(t, "text"), "")
		var shown string
		show := func(b event.Body) {
			delta, _ := event.Delta(b)
			shown += delta
		}
		for rest := []rune(whole); len(rest) > 0; {
			n := rapid.IntRange(1, min(len(rest), 9)).Draw(t, "cut")
			m.Pass("task", event.Text{Delta: string(rest[:n])}, show)
			rest = rest[n:]
			// A check may print while the reviewer speaks.
			m.Pass("task", event.CheckOutput{}, show)
		}
		m.Pass("task", event.Used{}, show)
		if shown != m.Set.Clean(whole) {
			t.Fatalf("got %q, want %q", shown, m.Set.Clean(whole))
		}
	})
}

func init() { _ = flag.Set("rapid.seed", "1") } // the same cases every time, unless -rapid.seed names others
