package config

import (
	"strings"
	"testing"
)

func loadKeys(t *testing.T, keys string) (Settings, error) {
	t.Helper()
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("RALPH_KEYS", keys)
	return Load("", nil)
}

func TestActionsCanSwapKeysAndShareOneAcrossScreens(t *testing.T) {
	s, err := loadKeys(t, `{"approve": "x", "reject": ["a", "ctrl+x"], "dropTask": "p"}`)
	check(t, err)
	for action, want := range map[string]string{"approve": "x", "reject": "a ctrl+x", "dropTask": "p", "down": "j down"} {
		if got := strings.Join(s.Keymap.Keys(action), " "); got != want {
			t.Errorf("%s has %q, want %q", action, got, want)
		}
	}
}

func TestAFaultyKeySaysWhatIsWrong(t *testing.T) {
	for keys, want := range map[string]string{
		`{"aprove": "y"}`:       `has no action "aprove": did you mean "approve"?`,
		`{"approve": "x"}`:      `gives "x" to both approve and reject`,
		`{"down": "y"}`:         `gives "y" to both down and acceptDraft`,
		`{"approve": "Ctrl-Y"}`: `approve must be a key such as`,
		`{"approve": "\u001b"}`: `approve must be a key such as`,
		`{"approve": "ctrl+c"}`: `cannot be ctrl+c, which always quits`,
		`{"approve": []}`:       `approve needs a key`,
	} {
		if _, err := loadKeys(t, keys); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", keys, err, want)
		}
	}
}

func TestARepositoryCannotRebindKeys(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	root := t.TempDir()
	check(t, Set(Path(root, true), "keys", `{"reject": "ctrl+x"}`))
	check(t, Set(Path(root, false), "keys", `{"approve": "y"}`))
	s, err := Load(root, nil)
	check(t, err)
	equal(t, s.Keymap.Keys("approve")[0]+" "+s.Keymap.Keys("reject")[0], "a ctrl+x")
}
