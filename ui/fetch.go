package ui

import (
	"path"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/diff"
	"ralph/ui/look"
	"ralph/ui/pager"
	"ralph/ui/transcript"
)

// background does slow work away from Update, and then hands what it gave back to Update.
func background[T any](work func() (T, error), then func(T, error)) tea.Cmd {
	return func() (msg tea.Msg) {
		defer func() {
			if r := recover(); r != nil {
				msg = crashOf(r)
			}
		}()
		value, err := work()
		return result(func() tea.Cmd {
			then(value, err)
			return nil
		})
	}
}

// document is a tab's content that comes from git or the disk. One read is under way
// at a time, so running down a list asks only for where the cursor ends up.
type document[K comparable] struct {
	text           *pager.Pager
	key            K
	stale, loading bool
	version        int
}

func (d *document[K]) reset(t *look.Theme, key K) {
	d.text, d.key, d.stale = pager.New(t, false), key, true
	d.show(remark(t.Dim, "Reading…"))
}

func (d *document[K]) fetch(t *look.Theme, key K, read func() ([]*pager.Block, error)) tea.Cmd {
	if d.key != key {
		d.reset(t, key)
	}
	if !d.stale || d.loading {
		return nil
	}
	d.stale, d.loading = false, true
	return background(read, func(blocks []*pager.Block, err error) {
		if err != nil {
			blocks = remark(t.Bad, sentence(err))
		}
		if d.loading = false; d.key == key {
			d.show(blocks)
		}
	})
}

func (d *document[K]) show(blocks []*pager.Block) {
	d.text.Set(blocks)
	d.version++
}

func remark(ink look.Ink, text string) []*pager.Block {
	return []*pager.Block{{Gap: true, Draw: func(w int) []string { return look.Hang("", ink, text, w) }}}
}

// diffScope is the diff that the main pane needs, if any.
func (c *cockpit) diffScope() (scope event.Scope, heading string, needed bool) {
	t, at := c.selected(), c.selectedCheckpoint()
	switch {
	case c.tab == taskTab && c.underReview(t):
		return event.Scope{Task: t.ID}, "Task " + named(t), true
	case c.tab != diffTab:
		return scope, "", false
	case c.byCheckpoint && at != nil && !c.wholeDiff:
		return event.Scope{Checkpoint: at.N}, at.Short() + " " + c.checkpointName(at), true
	case t != nil && !c.wholeDiff:
		return event.Scope{Task: t.ID}, "Task " + named(t), true
	}
	return scope, "The whole run", true
}

func (c *cockpit) fetchDiff() tea.Cmd {
	scope, heading, needed := c.diffScope()
	if !needed {
		return nil
	}
	planFile := c.state.Run.Plan
	return c.diff.fetch(c.t, scope, func() ([]*pager.Block, error) {
		text, err := c.run.Diff(c.ctx, scope)
		return diff.Blocks(c.t, heading, codeFirst(diff.Parse(event.Printable(text)), planFile)), err
	})
}

// codeFirst moves Ralph's own records behind the work, which is what there is to review.
func codeFirst(files []diff.File, planFile string) []diff.File {
	var work, records []diff.File
	for _, f := range files {
		if f.Path == planFile || path.Base(f.Path) == "PROGRESS.md" {
			records = append(records, f)
		} else {
			work = append(work, f)
		}
	}
	return append(work, records...)
}

func (c *cockpit) fetchProgress() tea.Cmd {
	if c.tab != progressTab {
		return nil
	}
	return c.progress.fetch(c.t, struct{}{}, func() ([]*pager.Block, error) {
		text, err := c.run.Progress()
		if blocks := transcript.Document(c.t, text); len(blocks) > 0 {
			return blocks, err
		}
		return remark(c.t.Dim, "PROGRESS.md is written when the first task ends."), err
	})
}

// log is a task's transcript, as far as it is in memory.
func (c *cockpit) log(task string) *transcript.Log {
	l := c.logs[task]
	if l == nil {
		l = transcript.New(c.t)
		t := c.state.Task(task)
		l.Partial = task == "" && c.state.Run.Run != "" || t != nil && (t.Iteration > 0 || t.Ending.Status != "")
		c.logs[task] = l
	}
	return l
}

// fetchTranscript reads earlier output from disk once the user reaches the start of what is in memory.
func (c *cockpit) fetchTranscript() tea.Cmd {
	if c.tab != outputTab || c.reading {
		return nil
	}
	task, l := c.task, c.log(c.task)
	if l.ShowIteration(c.seek) || !l.Partial {
		c.seek = 0
	}
	wanted := l.Partial && (c.older || c.seek > 0 || l.AtStart())
	if c.older = false; !wanted {
		return nil
	}
	c.reading = true
	before := l.Since()
	return background(func() (*transcript.Log, error) {
		events, err := c.run.Transcript(task)
		return transcript.Read(c.t, events, before), err
	}, func(older *transcript.Log, err error) {
		c.reading = false
		l.Prepend(older)
		if err != nil {
			l.Partial = false
			c.notice(event.Notice{Warning: true, Text: "Cannot read the earlier output: " + event.Printable(err.Error())}, task)
		}
	})
}
