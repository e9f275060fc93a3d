package loop

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/plan"
)

// ErrDeclined says that the user answered no before the run started.
var ErrDeclined = errors.New("nothing was started")

type confirmer func(ctx context.Context, title, detail string) (bool, error)

// preflight finds what would keep the run from working. It changes nothing. p is nil if the plan is only on the run's branch.
func (r *Run) preflight(ctx context.Context, at gitops.Status, s *event.State, p *plan.Plan, confirm confirmer) (err error) {
	if r.briefing, err = newBriefing(r.options); err != nil {
		return err
	}
	if err := r.usableChecks(); err != nil {
		return err
	}
	if err := r.confirmEdits(ctx, at, s, p, confirm); err != nil {
		return err
	}
	if err := r.confirmCommands(ctx, confirm); err != nil {
		return err
	}
	if err := r.tryMessage(ctx); err != nil {
		return err
	}
	if r.runtime, err = r.options.Copilot(ctx); err != nil {
		return err
	}
	r.runtime.OnWait = func(w event.Waiting) { r.emit("", w) }
	o := r.settings
	if o.Sandbox {
		if err := r.runtime.CanSandbox(ctx); err != nil {
			return err
		}
	}
	return r.runtime.Ready(ctx, o.DefaultModel, o.ReviewModel, o.PlanModel, o.EscalationModel)
}

func (r *Run) usableChecks() error {
	r.forgetChecks()
	all := *r.settings
	all.SkipChecks = nil
	known := check.Find(r.repo.Root, r.options.Dir, &all)
	for _, name := range r.settings.SkipChecks {
		// In the settings it may name a check that is detected only later.
		if _, err := check.Lookup(known, name); err != nil && strings.HasPrefix(r.settings.Origin("skipChecks").Name, "-") && len(known) > 0 {
			return fmt.Errorf("--skip-check: %w", err)
		}
	}
	for _, c := range r.knownChecks(r.repo.Root) {
		if program := c.Missing(r.repo.Root); program != "" {
			return missing(c, program+" was not found")
		}
	}
	return nil
}

func missing(c check.Check, cause string) *halt {
	return &halt{exit: event.ExitSetup, reason: fmt.Sprintf("the check %q cannot run: %s; install it, or pass --skip-check %q or --check", c.Name, cause, c.Name)}
}

// confirmEdits asks before the user's uncommitted edits become a commit.
func (r *Run) confirmEdits(ctx context.Context, at gitops.Status, s *event.State, p *plan.Plan, confirm confirmer) error {
	task, _ := leftover(s)
	_, notMoving := os.Stat(r.stored.Path(movingFile))
	if at.Branch == r.stored.Branch && (task != "" || s.Count(event.Running) > 0 || notMoving == nil || s.Run.NoCommit && !r.settings.AutoCommit) {
		return nil // they are the run's own
	}
	b := &book{Plan: cmp.Or(p, &plan.Plan{})}
	if err := r.locate(b); err != nil {
		return err
	}
	var edited []string
	for _, e := range at.Entries {
		if e.Conflict {
			return fmt.Errorf("%s has an unresolved conflict: resolve it and `git add` it first", event.Printable(e.Path))
		}
		if !e.Untracked && !e.Nested && !b.owns(e.Path) {
			edited = append(edited, event.Printable(e.Path))
		}
	}
	if len(edited) == 0 || r.options.Yes {
		return nil
	}
	fate := "a commit of their own on " + r.stored.Branch
	if !r.settings.AutoCommit {
		fate = "the run's first checkpoint"
	}
	if confirm == nil {
		return fmt.Errorf("there are uncommitted changes in %s: commit them, or pass --yes to make them %s", phrase.List(edited), fate)
	}
	return agree(confirm(ctx, "Go on with uncommitted changes?", fmt.Sprintf("Your changes in %s become %s. Nothing is stashed or lost.", phrase.List(edited), fate)))
}

func agree(yes bool, err error) error {
	if err == nil && !yes {
		return ErrDeclined
	}
	return err
}

// RepositoryCommands lists what the repository's settings, which others may have written, would have Ralph run.
func RepositoryCommands(s *config.Settings) (commands []string) {
	add := func(key, what, command string) {
		if command != "" && s.Origin(key).InRepo {
			commands = append(commands, event.Printable(what+": "+command))
		}
	}
	for _, c := range s.Checks {
		add("checks", "check", c.Command)
	}
	for _, name := range slices.Sorted(maps.Keys(s.MCPServers)) {
		server := s.MCPServers[name]
		// A variable can change what a command does as much as an argument can, but its value may be a secret.
		words := append([]string{server.URL + server.Command}, server.Args...)
		for _, variable := range slices.Sorted(maps.Keys(server.Env)) {
			words = append(words, fmt.Sprintf("(with %s, digest %.4x)", variable, sha256.Sum256([]byte(server.Env[variable]))))
		}
		add("mcpServers", "MCP server "+name, strings.Join(words, " "))
	}
	add("setup", "setup", s.Setup)
	for _, entry := range s.List() {
		if name, ok := strings.CutPrefix(entry.Key, "hooks."); ok {
			add(entry.Key, "hook "+name, entry.Value)
		}
	}
	return commands
}

// confirmCommands shows those commands before their first run, and again when they have changed.
func (r *Run) confirmCommands(ctx context.Context, confirm confirmer) error {
	commands := strings.Join(RepositoryCommands(r.settings), "\n")
	digest, file := fmt.Sprintf("%x", sha256.Sum256([]byte(commands))), r.store.File("trusted")
	if seen, _ := os.ReadFile(file); commands == "" || confirm == nil || r.options.Yes || string(seen) == digest {
		return nil
	}
	if err := agree(confirm(ctx, "Run the commands in this repository's settings?", commands)); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(digest), 0o600)
}

// tryMessage finds a commit-msg hook that would refuse every task's commit.
func (r *Run) tryMessage(ctx context.Context) error {
	if !r.settings.AutoCommit {
		return nil
	}
	t := event.Task{TaskSpec: event.TaskSpec{ID: "1", Title: "add a test"}, Number: 1, Iteration: 1}
	message := r.taskMessage(t, 1)
	err := r.repo.TryMessage(ctx, message)
	if refusal, ok := errors.AsType[*gitops.Refusal](err); ok {
		subject, _, _ := strings.Cut(message, "\n")
		return fmt.Errorf("the commit-msg hook refuses a message like %q: set commitMessage to a form that it takes, as in "+
			"`ralph config set commitMessage 'chore: task {number} - {title}'`\n%s", subject, event.Printable(check.Trim(refusal.Output)))
	}
	return err
}
