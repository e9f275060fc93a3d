package plan

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// TestMain seeds the property tests, unless a seed is given.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// failer is what testing.T, testing.B and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func equal[T any](t failer, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func contains(t failer, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func fails(t failer, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
	}
	contains(t, err.Error(), parts...)
}

// put writes a file under root, and returns it as a plan.
func put(t failer, root, name, body string) Source {
	t.Helper()
	path := filepath.Join(root, name)
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(body), 0o644))
	return Source{Root: root, Path: path}
}

func read(t failer, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(data)
}

func load(t failer, src Source) *Plan {
	t.Helper()
	p, err := Load(src)
	check(t, err)
	return p
}

// summary is a plan in short: "id=title" for each task, after "+" if done and "~" if dropped.
func summary(p *Plan) string {
	var tasks []string
	for _, t := range p.Tasks {
		text := strings.Replace(idAndTitle(t.ID, t.Title), t.ID+": ", t.ID+"=", 1)
		if t.Dropped {
			text = "~" + text
		}
		if t.Done {
			text = "+" + text
		}
		tasks = append(tasks, text)
	}
	return strings.Join(tasks, " | ")
}
