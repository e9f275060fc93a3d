package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
)

// repository returns an empty root, for a user who has no settings.
func repository(tb testing.TB) string {
	tb.Helper()
	tb.Setenv("XDG_CONFIG_HOME", tb.TempDir())
	for _, row := range table {
		for _, program := range programs {
			tb.Setenv(row.variable(program), "")
		}
	}
	return tb.TempDir()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func put(t *testing.T, path, body string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(body), 0o644))
}

func flags(t *testing.T, args ...string) *pflag.FlagSet {
	t.Helper()
	fs := pflag.NewFlagSet("ralph", pflag.ContinueOnError)
	AddFlags(fs)
	check(t, fs.Parse(args))
	return fs
}

func load(t *testing.T, root string, args ...string) Settings {
	t.Helper()
	s, err := Load(root, flags(t, args...))
	check(t, err)
	return s
}

func TestEachLayerBeatsTheOneBelow(t *testing.T) {
	root := repository(t)
	expect := func(want int, origin Origin, args ...string) {
		t.Helper()
		s := load(t, root, args...)
		equal(t, s.MaxIterations, want)
		equal(t, s.Origin("maxIterations"), origin)
	}
	expect(10, Origin{})
	user, repo := Paths(root, true), Paths(root, false)
	put(t, user[1], `{"maxIterations": 1}`)
	expect(1, Origin{Name: user[1]})
	put(t, user[0], `{"maxIterations": 2}`)
	expect(2, Origin{Name: user[0]})
	put(t, repo[1], `{"maxIterations": 3}`)
	expect(3, Origin{".ghcralph/config.json", true})
	put(t, repo[0], `{"maxIterations": 4}`)
	expect(4, Origin{".ralph/config.json", true})
	t.Setenv("GHCRALPH_MAX_ITERATIONS", "5")
	expect(5, Origin{Name: "GHCRALPH_MAX_ITERATIONS"})
	t.Setenv("RALPH_MAX_ITERATIONS", "6")
	expect(6, Origin{Name: "RALPH_MAX_ITERATIONS"})
	expect(7, Origin{Name: "--iterations"}, "-n", "7")
}

func TestFlagsMeanWhatTheySay(t *testing.T) {
	root := repository(t)
	s := load(t, root, "--check", "echo a,b", "--check", "[ -f x ]", "--no-review", "--no-commit=false", "--allow-delete", "--allow-delete=a/*",
		"--timeout", "90", "--stall-timeout", "90", "--iteration-timeout", "0", "--model-run", "m", "--max-tokens", "50k", "-c", "{a,b}")
	equal(t, s.Checks, []Check{{Name: "echo a,b", Command: "echo a,b"}, {Name: "[ -f x ]", Command: "[ -f x ]"}})
	equal(t, s.Review, false)
	equal(t, s.AutoCommit, true)
	equal(t, s.AllowDelete, []string{"**", "a/*"})
	equal(t, s.Context, []string{"{a,b}"})
	equal(t, s.DefaultModel, "m")
	equal(t, []time.Duration{s.Timeout, s.StallTimeout, s.IterationTimeout}, []time.Duration{90 * time.Minute, 90 * time.Second, 0})
	equal(t, s.MaxTokens, 50_000)
	equal(t, load(t, root, "-n", "51", "--unlimited").MaxIterations, 51)
	for arg, want := range map[string]string{
		"-n51":           "add --unlimited",
		"--parallel=17":  "--parallel must be a whole number from 1 to 16, not 17",
		"--timeout=soon": "--timeout must be a time such as",
		"--format=xml":   "one of prd, checklist",
	} {
		_, err := Load(root, flags(t, arg))
		fails(t, err, want)
	}
}

func TestACommandsOwnFlagIsNoSetting(t *testing.T) {
	fs := pflag.NewFlagSet("rollback", pflag.ContinueOnError)
	fs.Int("iterations", 1, "")
	AddFlags(fs, "verbose")
	check(t, fs.Parse([]string{"--iterations=3", "-v"}))
	s, err := Load(repository(t), fs)
	check(t, err)
	equal(t, s.MaxIterations, Defaults().MaxIterations)
	equal(t, s.Verbose, true)
}

const richFile = `// Ours.
{
  "$schema": "x", "githubRepo": "", "localPlanFile": null, "allowDelete": true,
  "checks": ["make", {"name": "e2e", "command": "a && b", "paths": ["web/**"], "when": "end", "timeout": "10m"}],
  "mcpServers": {"db": {"command": "db", "env": {"KEY": "secret"}}, "web": {"url": "https://u:secret@example.com/?k=secret", "headers": {"A": "secret"}}},
  "hooks": {"runEnd": "say"},
} // end`

func TestAFileLoadsHoweverItWasSavedAndHidesItsSecrets(t *testing.T) {
	root := repository(t)
	windows := strings.ReplaceAll(richFile, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	check(t, err)
	for _, body := range []string{richFile, "\uFEFF" + windows, wide} {
		put(t, Path(root, false), body)
		s := load(t, root)
		equal(t, s.Checks[1], Check{"e2e", "a && b", []string{"web/**"}, true, 10 * time.Minute, false})
		equal(t, s.MCPServers["db"], MCPServer{Type: "stdio", Command: "db", Env: map[string]string{"KEY": "secret"}})
		equal(t, s.Hooks.RunEnd, "say")
		equal(t, s.Origin("hooks").InRepo, true)
		shown, err := s.Get("mcpServers")
		check(t, err)
		equal(t, shown, `{"db":{"type":"stdio","command":"db","env":{"KEY":"***"}},"web":{"type":"http","url":"https://***@example.com/?***","headers":{"A":"***"}}}`)
	}
}

func TestAFaultIsNamedWithItsPlaceAndFix(t *testing.T) {
	root := repository(t)
	for body, want := range map[string]string{
		"{\n  \"maxIteration\": 3}":           `.ralph/config.json:2:3: the file has no key "maxIteration": did you mean "maxIterations"?`,
		`{"model": "m"}`:                      `did you mean "defaultModel"?`,
		`{"hooks": {"task_done": "x"}}`:       `:1:12: hooks has no key "task_done": did you mean "taskDone"?`,
		`{"checks": [{"comand": "x"}]}`:       `checks has no key "comand": did you mean "command"?`,
		`{"checks": [{"name": "x"}]}`:         `:1:13: checks has a check with no command`,
		`{"maxTokens": "many"}`:               `:1:15: maxTokens must be a whole number, at least 1, not "many"`,
		`{"autoPush": "true"}`:                `autoPush must be true or false`,
		`{"commitMessage": "{tilte}"}`:        `any of {subject}, {title}`,
		`{"mcpServers": {"a": {"args": []}}}`: `needs either a "command"`,
		`{"pr": true, "pr": false}`:           `:1:14: the file has "pr" twice`,
		"{\"pr\": true\n\"sdd\": true}":       `config.json:2:1: broken JSON`,
		`[]`:                                  `the file must be an object`,
	} {
		put(t, Path(root, false), body)
		_, err := Load(root, nil)
		fails(t, err, want)
	}
}

func TestWhatListShowsCanBeSetAgain(t *testing.T) {
	root := repository(t)
	want := load(t, root, "--timeout=1h30m", "--check=a && b", "--allow-delete", "--no-sdd").List()
	for i, entry := range want {
		path := Path(root, IsPersonal(entry.Key))
		check(t, Set(path, entry.Key, entry.Value))
		want[i].Origin = Origin{".ralph/config.json", true}
		if IsPersonal(entry.Key) {
			want[i].Origin = Origin{Name: path}
		}
	}
	equal(t, load(t, root).List(), want)
}

func TestEditsKeepCommentsAndOrder(t *testing.T) {
	path := Path(repository(t), false)
	put(t, path, "// Ours.\r\n{\r\n  \"pr\": true, // always\r\n  \"parallle\": 2,\r\n  \"sdd\": true // for now\r\n}\r\n")
	check(t, Set(path, "pr", "no"))
	check(t, Set(path, "hooks.runEnd", "a > b"))
	check(t, Reset(path, "parallle"))
	fails(t, Set(path, "parallel", "0"), "parallel must be")
	fails(t, Reset(path, "verbos"), `did you mean "verbose"?`)
	got, err := os.ReadFile(path)
	check(t, err)
	equal(t, string(got), strings.ReplaceAll("// Ours.\n{\n  \"pr\": false, // always\n  \"sdd\": true, // for now\n  \"hooks\": {\n    \"runEnd\": \"a > b\"\n  }\n}\n", "\n", "\r\n"))
}

func TestResettingAllMendsABrokenFile(t *testing.T) {
	root := repository(t)
	put(t, Path(root, false), `{"pr": tru`)
	check(t, Reset(Path(root, false), ""))
	equal(t, load(t, root).List(), Defaults().List())
}

func FuzzAFileThatLoadsCanBeEdited(f *testing.F) {
	f.Add(richFile)
	f.Add(`{"hooks": null, /* a */ "pr": true /* b */}`)
	root := repository(f)
	path := Path(root, false)
	f.Fuzz(func(t *testing.T, body string) {
		put(t, path, body)
		if _, err := Load(root, nil); err != nil {
			return
		}
		check(t, Set(path, "hooks.waiting", "ring"))
		check(t, Reset(path, "pr"))
		s, err := Load(root, nil)
		check(t, err)
		equal(t, s.Hooks.Waiting, "ring")
		equal(t, s.PR, false)
	})
}
