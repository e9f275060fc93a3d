package verify

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

// Bench is a work tree that checks run in.
type Bench interface {
	Files() *gitops.WorkTree
	// HideStrays takes out of the work tree what a fresh clone of a snapshot would lack, and names that for people.
	HideStrays(ctx context.Context, now gitops.Snapshot) ([]string, error)
	// PutBack undoes HideStrays, also after an error.
	PutBack() error
}

// round is one run of some checks on one tree.
type round struct {
	task   string // "" for the run as a whole
	checks []check.Check
	bench  Bench
	// snapshot is the bench's files but for Ralph's own, and tree is all of them.
	snapshot gitops.Snapshot
	tree     string
	// code is as for check.Subject.
	code     string
	baseline bool
	// refutes, if set, tells a result after which the slow checks need not run.
	refutes func(check.Result) bool
}

// roundResult is what a round gave.
type roundResult struct {
	results []check.Result
	// hidden are the paths that were not there for the checks.
	hidden []string
}

// runRound runs a round and records its results.
func (c *Checks) runRound(ctx context.Context, r round) (out roundResult, err error) {
	defer func() { err = errors.Join(err, r.bench.PutBack()) }()
	out.hidden, err = r.bench.HideStrays(ctx, r.snapshot)
	if err != nil {
		return out, err
	}
	root := r.bench.Files().Root
	if len(out.hidden) > 0 {
		// One check may have built what the next one needs, so neither is skipped.
		c.runner.ForgetPasses(root)
	}
	subject := check.Subject{Root: root, Tree: r.tree, Code: r.code}
	runner := &roundRunner{round: r, owner: c, subject: subject, results: map[string]check.Result{}}
	out.results, err = runner.run(ctx)
	return out, err
}

// withoutRoot makes the paths in a check's output relative. The agent works in that folder, so its name says nothing, and another workspace's would mislead.
func withoutRoot(output, root string) string {
	return strings.NewReplacer("file://"+root+"/", "", root+string(filepath.Separator), "").Replace(output)
}

// runRoundOnSnapshot runs a round on a bench's files as a snapshot has just found them. What the checks leave behind stays out of commits.
func (c *Checks) runRoundOnSnapshot(ctx context.Context, r round) (roundResult, error) {
	r.tree = r.snapshot.Tree
	r.code = r.snapshot.Tree
	out, err := c.runRound(ctx, r)
	_, litterErr := r.bench.Files().IgnoreByproducts(r.snapshot)
	return out, errors.Join(err, litterErr)
}

// Try runs one check for an agent that asks, as it would run for a claim. It returns what to tell the agent.
func (c *Checks) Try(ctx context.Context, task string, each check.Check, bench Bench, now gitops.Snapshot) (text string, passed bool, err error) {
	out, err := c.runRoundOnSnapshot(ctx, round{task: task, checks: []check.Check{each}, bench: bench, snapshot: now})
	if err != nil {
		return "", false, err
	}
	result := out.results[0]
	text = each.Name + " " + string(result.Outcome)
	if result.OK() {
		return text, true, nil
	}
	return text + "\n" + result.Output + out.hiddenNote(), false, nil
}

// RunAside runs a command whose result says nothing about the run's work. It records nothing.
func (c *Checks) RunAside(ctx context.Context, task string, each check.Check, root string) (event.CheckFinished, error) {
	c.recorder.Notice(task, "Running `"+each.Command+"` in "+root+".")
	result, err := c.runner.Run(ctx, each, check.Subject{Root: root}, func(event.Body) {})
	return result.CheckFinished, err
}

// hiddenNote tells an agent whose check has failed what that may have missed.
func (r roundResult) hiddenNote() string {
	if len(r.hidden) == 0 {
		return ""
	}
	return "\n\nThe checks run as in a fresh clone, so without what no commit holds: your " + phrase.List(r.hidden) +
		". If they need that, have them make it, or make it a file that git does not ignore and that holds no secret."
}
