package journal

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ralph/gitops"
	"ralph/loop/event"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T comparable](tb testing.TB, got, want T) {
	tb.Helper()
	if got != want {
		tb.Fatalf("got:\n%v\nwant:\n%v", got, want)
	}
}

// version1 is a copy of a run that the binary stored in format 1: a task done at its second claim, one given up,
// and one rolled back. Every later release must open it, so it is never made anew.
func version1(t *testing.T) (Store, Run) {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "v1"))))
	store := At(dir, dir)
	runs, err := store.Runs()
	must(t, err)
	equal(t, len(runs), 1)
	return store, runs[0]
}

func statuses(t *testing.T, r Run) string {
	t.Helper()
	s, err := r.State()
	must(t, err)
	var all []string
	for _, task := range s.Tasks {
		all = append(all, string(task.Status))
	}
	return strings.Join(all, " ")
}

func TestARunStoredInFormat1OpensWhole(t *testing.T) {
	_, r := version1(t)
	equal(t, fmt.Sprint(r.Branch, r.Source.Paths, r.Args), "ralph/plan[PLAN.md] [run --file PLAN.md --check test ! -e bad]")
	equal(t, statuses(t, r), "done failed pending")
	s, err := r.State()
	must(t, err)
	equal(t, s.Tokens, event.Tokens{Input: 6134, Cached: 45000, Output: 16})
	equal(t, fmt.Sprint(len(s.Checkpoints), s.Current, s.Undoable, s.Checkpoint(9).Undone), "10 7 [10] true")
	equal(t, s.Head, s.Checkpoint(3).Commit)
	one := s.Task("one")
	equal(t, fmt.Sprintln(one.Summary, one.Verdict.Notes, one.Findings[0].Kind, one.Checks[0].Outcome), "Did One. Good. refused passed\n")

	w := gitops.NewWorkTree(&gitops.Repo{Root: t.TempDir()}, r.Branch, gitops.Vault(r.Path("vault")))
	must(t, w.LoadUntracked())
	must(t, w.RestoreUntracked("mine"))
	mine, err := os.ReadFile(w.Abs("mine"))
	must(t, err)
	equal(t, string(mine), "mine\n")
}

func TestEveryFieldOfAFormat1TranscriptIsStillRead(t *testing.T) {
	_, r := version1(t)
	for _, task := range []string{"", "one", "two", "three"} {
		stored, err := os.ReadFile(r.transcriptPath(task))
		must(t, err)
		events, err := r.Transcript(task)
		must(t, err)
		lines := strings.Split(strings.TrimSpace(string(stored)), "\n")
		equal(t, len(events), len(lines))
		for i, e := range events {
			var was, now map[string]any
			again, err := e.MarshalJSON()
			must(t, err)
			must(t, json.Unmarshal([]byte(lines[i]), &was))
			must(t, json.Unmarshal(again, &now))
			if !covers(now, was) {
				t.Errorf("%s\nis read as\n%s", lines[i], again)
			}
		}
	}
}

// covers allows for fields that a later release has added.
func covers(now, was map[string]any) bool {
	for key, value := range was {
		inner, nested := value.(map[string]any)
		other, _ := now[key].(map[string]any)
		if nested && !covers(other, inner) || !nested && fmt.Sprint(value) != fmt.Sprint(now[key]) {
			return false
		}
	}
	return true
}

func appendText(t *testing.T, path, text string) {
	t.Helper()
	file, err := appendTo(path)
	must(t, err)
	_, err = file.WriteString(text)
	must(t, err)
	must(t, file.Close())
}

func TestATornLastLineCostsOnlyItself(t *testing.T) {
	_, r := version1(t)
	const torn = `{"type":"task_ended","task":"two","status":"do`
	appendText(t, r.Path(eventsFile), torn)
	appendText(t, r.transcriptPath("three"), torn)
	equal(t, statuses(t, r), "done failed pending")

	j, err := r.Open()
	must(t, err)
	skipped := event.TaskEnded{Status: event.Skipped}
	must(t, j.Append(event.Event{Time: time.Now(), Task: "three", Body: skipped}))
	must(t, j.Close())
	equal(t, statuses(t, r), "done failed skipped")
	must(t, os.WriteFile(r.Path(foldFile), []byte("a torn cache"), 0o600))
	equal(t, statuses(t, r), "done failed skipped")
	events, err := r.Transcript("three")
	must(t, err)
	equal(t, events[len(events)-1].Body.(event.TaskEnded).Status, event.Skipped)
}

func TestDamageAndANewerFormatAreNamedWithTheFix(t *testing.T) {
	store, r := version1(t)
	appendText(t, r.Path(eventsFile), "not an event\n")
	if _, err := r.Open(); err == nil || !strings.Contains(err.Error(), "move its folder away") {
		t.Errorf("got %v", err)
	}
	r.Version++
	must(t, r.Save())
	if _, err := store.Runs(); err == nil || !strings.Contains(err.Error(), "upgrade Ralph") {
		t.Errorf("got %v", err)
	}
}
