package proof_test

import (
	"context"
	"io"
	"os"
	"testing"
	"time"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/looptest"
	"ralph/loop/proof"
)

type files = looptest.Files

// bench is a real repository, whose last commit is the task's work.
type bench struct {
	*looptest.World
	repo   *gitops.Repo
	runner check.Runner
	// base is the commit before the task.
	base string
	// commands are those that have run, and output is what they printed.
	commands []string
	output   io.Writer
}

func newBench(t *testing.T, committed files) *bench {
	t.Helper()
	env, err := looptest.Environment(t.TempDir(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	world := looptest.NewWorld(t, committed, env)
	repo, err := gitops.Open(world.Root)
	world.Must(err)
	t.Cleanup(func() { repo.Close() })
	return &bench{
		World: world,
		repo:  repo,
		// The checks keep the developer's own home, where Go has its cache.
		runner: check.Runner{Env: os.Environ(), Timeout: 2 * time.Minute},
		base:   "HEAD^",
		output: t.Output(),
	}
}

func (b *bench) Root() string { return b.World.Root }

func (b *bench) TakeBack(paths []string) error {
	b.Git(append([]string{"--literal-pathspecs", "restore", "--source", b.base, "--staged", "--worktree", "--"}, paths...)...)
	return nil
}

func (b *bench) Restore() error {
	b.Git("reset", "--quiet", "--hard")
	return nil
}

func (b *bench) Run(ctx context.Context, c check.Check, out io.Writer) (bool, error) {
	b.commands = append(b.commands, c.Command)
	b.Logf("in %q: %s", c.Dir, c.Command)
	err := b.runner.Stream(ctx, c, b.Root(), io.MultiWriter(out, b.output))
	return err == nil, ctx.Err()
}

// change is the difference between the base and the last commit.
func (b *bench) change(commands ...string) proof.Change {
	b.Helper()
	changes, err := b.repo.Changes(b.base, "HEAD")
	b.Must(err)
	change := proof.Change{Files: changes, Before: func(path string) (string, error) { return b.repo.File(b.base, path) }}
	for _, command := range commands {
		change.Checks = append(change.Checks, check.Check{Check: config.Check{Name: command, Command: command}})
	}
	return change
}

func (b *bench) prove(commands ...string) proof.Evidence {
	b.Helper()
	evidence, err := proof.Prove(b.Context(), b.change(commands...), b)
	b.Must(err)
	return evidence
}
