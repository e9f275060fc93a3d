package proof_test

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"ralph/gitops"
	"ralph/loop/proof"
	"ralph/loop/proof/testfile"
)

// history is a repository whose bug fixes are replayed.
type history struct {
	repository string
	commits    int
	check      string
}

var (
	replayedHistories []history
	passedOverFixes   = flag.Int("replay-after", 0, "how many of each repository's latest fixes are passed over")
	showsOutput       = flag.Bool("replay-output", false, "show what the projects' tests print")
)

func init() {
	const usage = "`PATH,COUNT,CHECK`: a trusted repository with its dependencies installed, how many of its latest fixes to replay, and the command that runs its tests; may be repeated"
	flag.Func("replay", usage, func(value string) error {
		repository, rest, _ := strings.Cut(value, ",")
		count, command, _ := strings.Cut(rest, ",")
		commits, err := strconv.Atoi(count)
		replayedHistories = append(replayedHistories, history{repository: repository, commits: commits, check: command})
		return err
	})
}

func TestRealFixesAreProvenUntilTheirTestsAreEmptied(t *testing.T) {
	t.Parallel()
	histories := replayedHistories
	if len(histories) == 0 {
		histories = []history{smallHistory(t)}
	}
	var wanted, replayed, proven int
	for _, h := range histories {
		wanted += h.commits
		t.Run(filepath.Base(h.repository), func(t *testing.T) {
			b := checkOut(t, h.repository)
			for _, commit := range b.latestFixes(*passedOverFixes + h.commits)[*passedOverFixes:] {
				replayed++
				if b.replay(commit, h.check) {
					proven++
				}
			}
		})
	}
	t.Logf("%d of %d fixes are proven", proven, replayed)
	if 10*proven < 9*wanted {
		t.Errorf("that is fewer than nine in ten of the %d that were asked for", wanted)
	}
}

// smallHistory has two fixes with a test, and two commits that the replay must pass over.
func smallHistory(t *testing.T) history {
	t.Helper()
	b := newBench(t, files{"go.mod": goMod, "sum.go": wrongGoSum, "sum.js": wrongJSSum})
	for _, commit := range []struct {
		subject string
		files   files
	}{
		{"Fix the sum in Go", files{"sum.go": rightGoSum, "sum_test.go": goTests(goTestOfSum)}},
		{"Fix a typo", files{"README.md": "Sums.\n"}},
		{"Fix the sum in JavaScript", files{"sum.js": rightJSSum, "sum.test.js": nodeTests(jsTestOfSum)}},
		{"Add a constant", files{"one.go": "package sum\n\nconst One = 1\n", "one_test.go": goTests("func TestOne(t *testing.T) {}\n")}},
	} {
		b.Write(commit.files)
		b.Git("add", "--all")
		b.Git("commit", "--quiet", "--message", commit.subject)
	}
	return history{repository: b.Root(), commits: 2, check: "go test ./..."}
}

func checkOut(t *testing.T, repository string) *bench {
	t.Helper()
	b := newBench(t, nil)
	if !*showsOutput {
		b.output = io.Discard
	}
	b.Git("fetch", "--quiet", "--update-shallow", "--no-tags", repository, "HEAD")
	modules := filepath.Join(repository, "node_modules")
	if _, err := os.Stat(modules); err == nil {
		b.Must(os.Symlink(modules, b.Path("node_modules")))
	}
	return b
}

var (
	fixSubject = regexp.MustCompile(`(?i)\b(fix(e[sd])?|bug(fix)?)\b`)
	// A fix to one of these changes no behaviour, and is rightly unproven.
	notABug    = regexp.MustCompile(`(?i)typo|spell|lint|warning|comment|style|formatting|\b(docs?|documentation|typ(es?|ings?)|tests?|ci|chore|refactor)\b`)
	sourceFile = regexp.MustCompile(`\.(go|py|[cm]?[jt]s)$`)
)

// latestFixes chooses commits by a fixed rule: the subject says that a bug is fixed, lines are added to a test, and other source changes.
func (b *bench) latestFixes(count int) []string {
	b.Helper()
	addsToTest := func(c gitops.Change) bool {
		return sourceFile.MatchString(c.Path) && testfile.Is(c.Path) && c.Added > 0
	}
	isSource := func(c gitops.Change) bool { return sourceFile.MatchString(c.Path) && !testfile.Is(c.Path) }
	var fixes []string
	for line := range strings.Lines(b.Git("log", "--min-parents=1", "--max-parents=1", "--format=%H %s", "FETCH_HEAD")) {
		commit, subject, _ := strings.Cut(line, " ")
		if len(fixes) == count || !fixSubject.MatchString(subject) || notABug.MatchString(subject) {
			continue
		}
		changes, err := b.repo.Changes(commit+"^", commit)
		b.Must(err)
		if slices.ContainsFunc(changes, addsToTest) && slices.ContainsFunc(changes, isSource) {
			fixes = append(fixes, commit)
		}
	}
	return fixes
}

// replay proves a commit as it was written, and then with its tests emptied.
func (b *bench) replay(commit, command string) (isProven bool) {
	b.Helper()
	b.base = commit + "^"
	b.Git("checkout", "--quiet", "--force", "--detach", commit)
	b.Git("clean", "--quiet", "--force", "-dx", "--exclude=/node_modules")
	subject := b.Git("log", "-1", "--format=%h %s")
	started := time.Now()
	written := b.prove(command)
	took := time.Since(started).Round(100 * time.Millisecond)

	b.emptyTests()
	emptied := b.prove(command)
	b.Logf("%s: %s in %s; emptied: %s", subject, describe(written), took, describe(emptied))
	if emptied.Result == proof.Proven && !emptied.DoesNotCompile {
		b.Errorf("%s is proven though its tests are empty", subject)
	}
	return written.Result == proof.Proven
}

func describe(e proof.Evidence) string {
	switch {
	case e.DoesNotCompile:
		return "does not compile"
	case e.Result == proof.Proven:
		return fmt.Sprintf("proven by %q (1 of %d)", e.Tests[0], len(e.Tests))
	default:
		return strings.TrimSpace(string(e.Result) + " " + e.Reason)
	}
}

// The heads of tests, up to where their bodies start. They do not rest on the patterns that are being measured.
var (
	goHead         = regexp.MustCompile(`(?m)^()func Test\w*\(\w+ \*testing\.T\) \{`)
	pythonHead     = regexp.MustCompile(`(?ms)^( *)(?:async )?def test\w*\(.*?\)(?: -> \w+)?: *(?:#[^\n]*)?$`)
	javaScriptHead = regexp.MustCompile("(?ms)^( *)(?:it|test)(?:\\.\\w+)*(?:\\(\\s*[^{\\s]|`).*?(?:=>|function ?\\([^)]*\\)) \\{$")
	expressionHead = regexp.MustCompile(`(?m)^( *)(?:it|test)\(.*=>$`)
)

// emptyTests commits a version in which each new or changed test returns at once.
func (b *bench) emptyTests() {
	b.Helper()
	change := b.change()
	for _, file := range change.Files {
		if !testfile.Is(file.Path) || file.Status == gitops.Deleted {
			continue
		}
		before, err := change.Before(file.Path)
		b.Must(err)
		switch after := b.Read(file.Path); path.Ext(file.Path) {
		case ".go":
			b.Write(files{file.Path: emptied(before, after, goHead, "return")})
		case ".py":
			b.Write(files{file.Path: emptied(before, after, pythonHead, "return")})
		default:
			leave := "return;"
			if strings.Contains(after, "require('tape')") {
				// Tape fails a test that does not say that it has ended.
				leave = "return arguments[0].end();"
			}
			after = emptied(before, after, javaScriptHead, leave)
			b.Write(files{file.Path: emptied(before, after, expressionHead, "true ||")})
		}
	}
	b.Git("commit", "--quiet", "--all", "--allow-empty", "--message", "Empty the tests")
}

// emptied also empties the test that follows a change, since its cases may be in a table or a decorator above it.
func emptied(before, after string, head *regexp.Regexp, statement string) string {
	heads := head.FindAllStringSubmatchIndex(after, -1)
	var out strings.Builder
	previousStart, written := 0, 0
	for i, at := range heads {
		end := len(after)
		if i+1 < len(heads) {
			end = heads[i+1][0]
		}
		if !strings.Contains(before, after[previousStart:end]) {
			indent := after[at[2]:at[3]]
			out.WriteString(after[written:at[1]] + "\n" + indent + "    " + statement + "\n")
			written = at[1]
		}
		previousStart = at[0]
	}
	return out.String() + after[written:]
}
