package gitops

import (
	"errors"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// oddNames are those that this system's disks can hold.
func oddNames() []string {
	names := []string{"with space", " leading", "-rf", "--all", "[a-z]", "ü 日本", "HEAD", "'$(x)'", "# branch.head x", "!bang", "a b/c d/e", "@{1}"}
	if runtime.GOOS != "windows" {
		names = append(names, "new\nline", "tab\there", "*", ":colon", ":(exclude)x", ":!x", `back\slash`, `..\up`, `"quoted"`, "trailing ", "\x1b[2J", "dir\n/file")
	}
	if runtime.GOOS == "linux" {
		names = append(names, "latin\xe9")
	}
	return names
}

// oddFiles gives each odd name a text that starts with the prefix.
func oddFiles(prefix string) files {
	texts := files{}
	for _, name := range oddNames() {
		texts[name] = prefix + name + "\n"
	}
	return texts
}

func (w *WorkTree) expect(t *testing.T, texts files) {
	t.Helper()
	for name, text := range texts {
		if got := w.text(name); got != text {
			t.Errorf("%q holds %q, want %q", name, got, text)
		}
	}
}

func TestOddNamesAreSavedComparedAndRestored(t *testing.T) {
	w := workspace(t, oddFiles("old "))
	base := w.Tip("main")
	names := slices.Sorted(slices.Values(oddNames()))
	write(t, w.Root, oddFiles("new "))
	now, err := w.Snapshot()
	must(t, err)
	if paths, err := w.ChangedPaths(base, now.Tree); !slices.Equal(paths, names) {
		t.Errorf("these differ: %q (%v)", paths, err)
	}
	changes, err := w.Changes(base, now.Tree)
	must(t, err)
	for i, name := range names {
		if c := changes[i]; c.Path != name || c.Status != Modified || c.Added == 0 {
			t.Errorf("%q: got %+v", name, c)
		}
		if text, err := w.File(now.Tree, name); text != "new "+name+"\n" || !w.Has(base, name) {
			t.Errorf("%q is read as %q (%v)", name, text, err)
		}
		if diff, err := w.Diff(t.Context(), base, now.Tree, name); strings.Count(diff, "diff --git") != 1 {
			t.Errorf("%q has the diff %q (%v)", name, diff, err)
		}
	}
	refs := w.Refs("test")
	saved, err := refs.Save(now.Tree, "new", base)
	must(t, err)
	must(t, w.Checkout(saved, base, names))
	w.expect(t, oddFiles("old "))
	saved, err = refs.Keep(base)
	must(t, err)
	_, err = w.Restore(saved, now.Tree)
	must(t, err)
	w.expect(t, oddFiles("new "))
}

func TestOddNamesOfTheUsersStayOutOfSnapshotsAndComeBack(t *testing.T) {
	w := workspace(t, files{"a": "a"})
	write(t, w.Root, oddFiles("mine "))
	_, err := w.CopyUntracked("", true)
	must(t, err)
	w = NewWorkTree(w.Repo, w.Branch, w.Vault)
	must(t, w.LoadUntracked())
	now, err := w.Snapshot()
	must(t, err)
	if paths, err := w.ChangedPaths(now.Head, now.Tree); len(paths) > 0 || err != nil {
		t.Errorf("the snapshot took in %q (%v)", paths, err)
	}
	for _, name := range oddNames() {
		must(t, os.Remove(w.Abs(name)))
		must(t, w.RestoreUntracked(name))
	}
	w.expect(t, oddFiles("mine "))
	write(t, w.Root, files{".gitignore": "*"})
	if ignored, err := w.Ignored(append(oddNames(), "a")); !slices.Equal(ignored, oddNames()) {
		t.Errorf("these are ignored: %q (%v)", ignored, err)
	}
}

func TestASnapshotLeavesAFileOutForWhatItHoldsAndNotForItsName(t *testing.T) {
	w := workspace(t, files{"web/node_modules/tracked/old": "x"})
	const random = "q8Zr41LmW0xPb7Kd93Vn"
	taken := files{
		".env.example": "A=", ".env.test": "NODE_ENV=test\nJWT_SECRET=a-secret-for-test-1", "secrets.yaml": "names: [db]", "labels.key": "a=b",
		".npmrc": "_authToken=${TOKEN}", "aws.md": "AKIA" + "IOSFODNN7EXAMPLE", "pem.go": `const head = "-----BEGIN PRIVATE` + ` KEY-----"`,
		"src/venv/a.go": "x", "src/target/debug/a.go": "x", "testdata/app/node_modules/a/b": "x", "web/node_modules/tracked/new": "x",
	}
	write(t, w.Root, taken)
	leftOut := files{
		"api/.env.local": "API_KEY=" + random, "cert.pem": "-----BEGIN RSA PRIVATE" + " KEY-----\n" + random, "store.p12": "\x30\x82\x01\x00\x02\x01\x03",
		"late.js": strings.Repeat("// filler\n", 5000) + "ghp_" + random + random[:16], "large": strings.Repeat("x", largeFile+1),
		"app/node_modules/a/b": "x", ".venv/a": "x", "env/pyvenv.cfg": "x", "src/venv/__pycache__/a.pyc": "x", "target/debug/.fingerprint/a": "x",
	}
	write(t, w.Root, leftOut)
	now, err := w.Snapshot()
	must(t, err)
	if paths, err := w.ChangedPaths(now.Head, now.Tree); !slices.Equal(paths, slices.Sorted(maps.Keys(taken))) || len(now.LeftOut) != len(leftOut) {
		t.Errorf("it took in %q and left out %q (%v)", paths, now.LeftOut, err)
	}
}

func TestNothingIsDestroyedWithoutASaveThatSucceeded(t *testing.T) {
	w := workspace(t, files{"a": "old"})
	base := w.Tip("main")
	write(t, w.Root, files{"a": "new"})
	now, err := w.Snapshot()
	must(t, err)
	w.Intercept = func(args []string) error {
		if args[0] == "update-ref" {
			return errors.New("no room for a ref")
		}
		return nil
	}
	unsaved, err := w.Refs("test").Save(now.Tree, "new", base)
	if err == nil {
		t.Fatal("the save succeeded without a ref")
	}
	_, restoreErr := w.Restore(unsaved, base)
	_, replayErr := w.Replay(unsaved, base, base, false)
	for _, err := range []error{restoreErr, replayErr, w.Checkout(unsaved, base, []string{"a"}), w.RemoveLinkedWorktree(unsaved, w.Root)} {
		if !errors.Is(err, errNotSaved) {
			t.Errorf("got %v", err)
		}
	}
	w.expect(t, files{"a": "new"})
}
