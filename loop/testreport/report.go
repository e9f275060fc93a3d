// Package testreport reads what a test runner printed: which tests failed, and whether any ran at all.
// It owns the table of the runners' formats, and imports only loop/event.
package testreport

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	"ralph/loop/event"
)

// Separator stands between the parts of a test's name, such as its file, its group and its title.
const Separator = " > "

// Report is what some output says about tests. Output in no known format gives the zero Report.
type Report struct {
	// Failed names the tests that failed, sorted and each once. A name is the same from run to run.
	// A group is left out when a test inside it is named.
	Failed []string
	// DoesNotCompile says that something failed to compile, to import or to be collected.
	DoesNotCompile bool
	// Broken names the packages or files that did so, where the runner says which.
	Broken []string
	// Ran says that a runner got as far as its summary, and that at least one test had passed or failed by then.
	Ran bool
	// NoTests says that a runner found no test to run or skipped them all, and that no other ran any.
	NoTests bool
	// Incomplete says that there were more names than a report keeps.
	Incomplete bool
}

// These limits bound a Reader's memory.
const (
	maxLineSize = 2000
	maxNames    = 5000
)

// Read reads the whole output of a command.
func Read(output string) Report {
	var reader Reader
	// A Reader's Write never fails.
	_, _ = reader.Write([]byte(output))
	return reader.Report()
}

// Reader reads output as it arrives, in bounded memory. The zero Reader is ready to use, by one goroutine at a time.
type Reader struct {
	// partial is the start of the line that has not ended yet.
	partial []byte
	parsers []parser
	found   findings
}

// Write never fails.
func (r *Reader) Write(p []byte) (int, error) {
	rest := p
	for {
		// A progress bar ends its lines with a carriage return alone.
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 {
			r.extendLine(rest)
			return len(p), nil
		}
		r.extendLine(rest[:end])
		r.endLine()
		rest = rest[end+1:]
	}
}

func (r *Reader) extendLine(piece []byte) {
	room := maxLineSize - len(r.partial)
	r.partial = append(r.partial, piece[:min(len(piece), room)]...)
}

// packagePrefix is what Turborepo and pnpm put before each line of a package's output.
var packagePrefix = regexp.MustCompile(`^[\w@./-]+[: ]test(:[\w-]+)?: `)

func (r *Reader) endLine() {
	line := event.Printable(string(r.partial))
	r.partial = r.partial[:0]
	line = strings.TrimPrefix(line, packagePrefix.FindString(line))
	line = strings.TrimRight(line, " \t")
	if line == "" {
		return
	}
	if r.parsers == nil {
		r.parsers = newParsers()
	}
	// One command may start several runners, so every format is given every line.
	for _, p := range r.parsers {
		p.read(line, &r.found)
	}
}

// Report ends the output, and returns what it said.
func (r *Reader) Report() Report {
	r.endLine()
	for _, p := range r.parsers {
		p.end(&r.found)
	}
	found := &r.found
	return Report{
		Failed:         slices.Sorted(maps.Keys(found.failed)),
		DoesNotCompile: found.doesNotCompile,
		Broken:         slices.Sorted(maps.Keys(found.broken)),
		Ran:            found.ran,
		NoTests:        found.noTests && !found.ran && !found.doesNotCompile && len(found.failed) == 0,
		Incomplete:     found.incomplete,
	}
}

// findings are what the parsers have found so far.
type findings struct {
	failed, broken                           map[string]bool
	doesNotCompile, ran, noTests, incomplete bool
}

// fail records a failed test by the parts of its name.
func (f *findings) fail(parts ...string) {
	f.failed = f.withName(f.failed, parts)
}

// failToCompile records a package or a file that could not be loaded. The name may be "".
func (f *findings) failToCompile(name string) {
	f.doesNotCompile = true
	f.broken = f.withName(f.broken, []string{name})
}

// changesBetweenRuns matches a temporary path or an address, either of which a test may put in its own name.
var changesBetweenRuns = regexp.MustCompile(`\B(/private)?(/tmp|/var/folders)/[^\s\])'"]*|\b[A-Z]:\\\S*\\Temp\\[^\s\])'"]*|\b0x[0-9a-f]{9,}`)

func (f *findings) withName(names map[string]bool, parts []string) map[string]bool {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
	name := strings.Join(parts, Separator)
	name = name[:min(len(name), maxLineSize)]
	name = changesBetweenRuns.ReplaceAllString(strings.ToValidUTF8(name, ""), "…")
	if name == "" || names[name] {
		return names
	}
	if len(names) >= maxNames {
		f.incomplete = true
		return names
	}
	if names == nil {
		names = map[string]bool{}
	}
	names[name] = true
	return names
}
