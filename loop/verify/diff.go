package verify

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"ralph/assets"
	"ralph/gitops"
	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/generated"
	"ralph/loop/phrase"
	"ralph/loop/secret"
)

const (
	// Above these sizes a diff is listed by file in the reviewer's prompt, and read in pages.
	diffShown   = 40 << 10
	filesListed = 200
	// diffPage is below the size at which Copilot puts a tool's result into a file.
	diffPage = 16 << 10
)

// diffReader shows a reviewer the change between two trees, with secrets masked.
type diffReader struct {
	repo     *gitops.Repo
	from, to string
	secrets  *secret.Set
}

// changeData fills the template that shows a change. It has either Diff or Files, or neither.
type changeData struct {
	Diff  string
	Files []event.FileChange
	More  int // files that are not listed
	// Generated are the files that are only named, whatever the size of the rest.
	Generated []event.FileChange
}

var changePrompt = assets.NewPrompt[changeData]("change")

// show is the part of a prompt that has the changes: their diff or, if that is too long, their list.
func (d diffReader) show(ctx context.Context, changes []gitops.Change) (string, error) {
	var data changeData
	// Beyond that many files, each is only listed anyway.
	if len(changes) <= filesListed {
		changes, data.Generated = d.setGeneratedApart(changes)
	}
	var err error
	data.Diff, err = d.wholeIfShort(ctx, changes)
	if data.Diff == "" {
		data.Files = FileChanges(changes[:min(len(changes), filesListed)])
		data.More = len(changes) - len(data.Files)
	}
	return changePrompt(data), err
}

// setGeneratedApart goes by a file as it was before, so that no agent can hide a change by giving the file a generator's mark.
// For the same reason a new file with such a mark is shown, unless it is long.
func (d diffReader) setGeneratedApart(changes []gitops.Change) (written []gitops.Change, apart []event.FileChange) {
	const longFile = 300
	for _, change := range changes {
		tree := d.from
		if change.Status == gitops.Added && change.Added > longFile {
			tree = d.to
		}
		text, _ := d.repo.File(tree, cmp.Or(change.From, change.Path)) // A file that cannot be read has no mark.
		if generated.Is(change.Path, []byte(text[:min(len(text), generated.HeadSize)])) {
			apart = append(apart, FileChanges([]gitops.Change{change})...)
		} else {
			written = append(written, change)
		}
	}
	return written, apart
}

func (d diffReader) tool() agent.Tool {
	return agent.HelperTool("read_diff", "Read the change to a file or folder.", d.readPage)
}

// wholeIfShort is the diff of the changes, with whole functions if there is room for them, or "" if it is too long for a prompt.
func (d diffReader) wholeIfShort(ctx context.Context, changes []gitops.Change) (string, error) {
	var paths []string
	lines := 0
	for _, change := range changes {
		paths = append(paths, change.Path, cmp.Or(change.From, change.Path))
		lines += change.Added + change.Removed
	}
	// Each line has a byte at least, so this spares git a diff that cannot fit.
	if len(changes) == 0 || len(changes) > filesListed || lines >= diffShown {
		return "", nil
	}
	diff, err := gitops.DiffWith(ctx, d.repo, gitops.DiffOptions{WholeFunctions: true}, d.from, d.to, paths...)
	if err == nil && len(diff) > diffShown {
		diff, err = d.repo.Diff(ctx, d.from, d.to, paths...)
	}
	if err != nil {
		return "", fmt.Errorf("make the diff for the review: %w", err)
	}
	diff = d.secrets.CleanCode(diff)
	if len(diff) > diffShown {
		return "", nil
	}
	return diff, nil
}

type pageArguments struct {
	Path string `json:"path"`
	Page int    `json:"page,omitempty"`
}

// readPage answers the tool read_diff.
func (d diffReader) readPage(ctx context.Context, arguments pageArguments) agent.Message {
	path := arguments.Path
	if relative, inside := d.repo.Rel(path); inside {
		path = relative
	}
	diff, err := d.repo.Diff(ctx, d.from, d.to, cmp.Or(path, "."))
	if err != nil {
		return agent.Failure(err.Error())
	}
	diff = d.secrets.CleanCode(diff)
	pages := (len(diff) + diffPage - 1) / diffPage
	page := max(arguments.Page, 1)
	if page > pages {
		return agent.Failure(fmt.Sprintf("The change to %s has %s.", path, phrase.Count(pages, "page")))
	}
	text := diff[(page-1)*diffPage : min(page*diffPage, len(diff))]
	return agent.Message{Text: fmt.Sprintf("%s\n[page %d of %d]", strings.ToValidUTF8(text, ""), page, pages)}
}

// FileChanges describes changes for a reader.
func FileChanges(changes []gitops.Change) []event.FileChange {
	files := make([]event.FileChange, len(changes))
	for i, change := range changes {
		files[i] = event.FileChange{Path: event.Printable(change.Path), Status: change.Status, Added: change.Added, Removed: change.Removed}
	}
	return files
}
