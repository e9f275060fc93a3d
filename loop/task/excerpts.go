package task

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"ralph/assets"
	"ralph/gitops"
	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/generated"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/loop/secret"
)

const (
	// namedFilesShown bounds the bytes of the files that a task names. The agent would read those anyway.
	namedFilesShown = 48 << 10
	// earlierWorkShown bounds those of the changes that it builds on, which it may not need.
	earlierWorkShown = 12 << 10
)

type (
	fileData        struct{ Path, Text string }
	earlierWorkData struct{ Title, Files, Diff string }
)

var (
	filePrompt        = assets.NewPrompt[fileData]("file")
	earlierWorkPrompt = assets.NewPrompt[earlierWorkData]("earlier-work")
)

// excerpter picks what an iteration's first prompt shows of a workspace.
type excerpter struct {
	files *gitops.WorkTree
	// commit has the workspace's files, and dir is where the user started the run.
	commit, dir string
	recorder    *recorder.Recorder
	plans       *planstore.Store
	secrets     *secret.Set
}

// forTask returns the files that a task names, and then what the tasks that it builds on have changed.
func (e excerpter) forTask(ctx context.Context, t event.Task) []agent.Excerpt {
	named := e.namedFiles(t)
	shown := agent.Message{Excerpts: named}.ShownPaths()
	return append(named, e.earlierWork(ctx, t, shown)...)
}

func (e excerpter) namedFiles(t event.Task) (excerpts []agent.Excerpt) {
	_, body := e.plans.Current().Wording(t)
	room := int64(namedFilesShown)
	for _, file := range e.pathsIn(strings.Join(append([]string{t.Title, body}, t.Notes...), "\n")) {
		// A link may lead out of the workspace.
		info, err := os.Lstat(e.files.Abs(file))
		if err != nil || !info.Mode().IsRegular() || info.Size() > room {
			continue
		}
		data, err := os.ReadFile(e.files.Abs(file))
		text := string(data)
		// An agent that edits a masked text would write the mask into the file.
		if err != nil || !isText(text) || generated.Is(file, data) || e.secrets.CleanCode(text) != text {
			continue
		}
		room -= info.Size()
		excerpts = append(excerpts, agent.Excerpt{Paths: []string{file}, Text: filePrompt(fileData{Path: file, Text: text})})
	}
	return excerpts
}

func isText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

// pathsIn lists the tracked files that a text names by their path, from the root or from where the run was started.
func (e excerpter) pathsIn(text string) (paths []string) {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n`\"'()<>,;:#*", r) })
	for _, word := range words {
		word = strings.Trim(strings.TrimRight(word, ".!?"), "[]@")
		// A name without an extension or a folder could be any word.
		if !strings.ContainsAny(word, "./") {
			continue
		}
		for _, file := range []string{path.Join(e.dir, word), path.Clean(word)} {
			if e.files.HasFile(e.commit, file) && e.mayShow(file) && !slices.Contains(paths, file) {
				paths = append(paths, file)
			}
		}
	}
	return paths
}

func (e excerpter) mayShow(file string) bool {
	return !gitops.SecretFile(file) && !e.plans.Files().Owns(file) && !generated.Is(file, nil)
}

// span is one task's work, between two commits.
type span struct{ title, from, to string }

// builtOn lists the work of the tasks that one depends on, the latest first.
func builtOn(s *event.State, t event.Task) (spans []span) {
	if leader := s.Leader(&t); leader != nil && slices.Contains(t.DependsOn, leader.ID) {
		spans = append(spans, span{title: leader.Title, from: leader.Base, to: t.Base})
	}
	for _, id := range slices.Backward(t.DependsOn) {
		needed := s.Task(id)
		if needed == nil || needed.Status != event.Done {
			continue
		}
		if landed := s.Checkpoint(needed.Latest); landed != nil && landed.Kind == event.AtTask {
			spans = append(spans, span{title: needed.Title, from: needed.Base, to: landed.Commit})
		}
	}
	return spans
}

// earlierWork names the files that each such task has changed, and shows the changes while they fit. shown are the files that need no diff.
func (e excerpter) earlierWork(ctx context.Context, t event.Task, shown []string) (excerpts []agent.Excerpt) {
	const mostTasks = 5
	spans := recorder.Read(e.recorder, func(s *event.State) []span { return builtOn(s, t) })
	room := earlierWorkShown
	for _, work := range spans[:min(len(spans), mostTasks)] {
		// The agent can do without what cannot be read.
		changed, _ := e.plans.Edited(work.from, work.to)
		if len(changed) == 0 {
			continue
		}
		data := earlierWorkData{Title: work.title, Files: phrase.List(changed)}
		paths := slices.DeleteFunc(changed, func(file string) bool { return !e.mayShow(file) || slices.Contains(shown, file) })
		data.Diff = e.diffIfItFits(ctx, work, paths, room)
		if data.Diff == "" {
			paths = nil
		}
		room -= len(data.Diff)
		excerpts = append(excerpts, agent.Excerpt{Paths: paths, Text: earlierWorkPrompt(data)})
	}
	return excerpts
}

func (e excerpter) diffIfItFits(ctx context.Context, work span, paths []string, room int) string {
	const mostFiles = 20
	if len(paths) == 0 || len(paths) > mostFiles {
		return ""
	}
	diff, err := e.files.Diff(ctx, work.from, work.to, paths...)
	if err != nil || len(diff) > room {
		return ""
	}
	return e.secrets.CleanCode(diff)
}
