package verify

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"ralph/assets"
	"ralph/config"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
)

// Checks knows which checks a run has, and runs them. It is safe for concurrent use.
type Checks struct {
	search   check.Search // of the user's checkout
	settings *config.Settings
	recorder *recorder.Recorder
	runner   *check.Runner
	running  runningChecks
	history  checkHistory

	mu   sync.Mutex
	seen []check.Check // all that were ever found in the run's own tree
}

// NewChecks returns the checks that the search finds, in the checkout or in a workspace. They run with that environment.
func NewChecks(search check.Search, env []string, rec *recorder.Recorder) *Checks {
	search.Listings = &check.Listings{}
	runner := &check.Runner{Env: env, Timeout: search.Settings.CheckTimeout}
	return &Checks{search: search, settings: search.Settings, recorder: rec, runner: runner}
}

func named(name string) func(check.Check) bool {
	return func(c check.Check) bool { return c.Named(name) }
}

// hasName does not go by the command, which checks in different folders may share.
func hasName(name string) func(check.Check) bool {
	return func(c check.Check) bool { return strings.EqualFold(c.Name, name) }
}

// All are the checks that the run's own tree has had.
func (c *Checks) All() []check.Check {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.seen)
}

// Learn looks for checks in a work tree that holds the run's own tree. One that was found once stays, so that a task cannot do away with it.
func (c *Checks) Learn(root string) {
	checks, found := c.find(root)
	for _, leftOut := range found.LeftOut {
		if !slices.ContainsFunc(checks, hasName(leftOut.Name)) && c.recorder.FirstTime("left out "+leftOut.Name) {
			c.recorder.Warn("", leftOut.Notice())
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seen = checks
}

// Names are the names of All.
func (c *Checks) Names() []string {
	var names []string
	for _, each := range c.All() {
		names = append(names, each.Name)
	}
	return names
}

// in are All and those that a workspace has beside them. A task's new check holds for the others only once it has landed.
func (c *Checks) in(root string) []check.Check {
	checks, _ := c.find(root)
	return checks
}

// searchAsChosen is the search with what the user has unticked and added for this run.
func (c *Checks) searchAsChosen() check.Search {
	search := c.search
	search.Choice = recorder.Read(c.recorder, func(s *event.State) event.ChecksChosen { return s.CheckChoice })
	return search
}

// find is in, with all else that the search has found.
func (c *Checks) find(root string) ([]check.Check, check.Findings) {
	// A project that a task has moved is found again at its new place. At the old one its checks could never pass.
	checks := slices.DeleteFunc(c.All(), func(each check.Check) bool { return each.HasLostItsFolder(root) })
	search := c.searchAsChosen()
	search.Root = root
	search.Known = checks
	found := search.Run()
	for _, each := range found.Checks {
		// A check's name is often its command, and events carry it as it is.
		each.Name = c.recorder.Mask(each.Name)
		// The user has unticked a check by that name, which the search does not know if it was masked.
		if !slices.ContainsFunc(checks, hasName(each.Name)) && !slices.Contains(search.Skipped(), each.Name) {
			checks = append(checks, each)
		}
	}
	return checks, found
}

// Forget is for when the work that brought a check in may have been taken back.
func (c *Checks) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seen = nil
}

// Lookup finds a check of a workspace by its name. A script can be called even where other checks are configured.
func (c *Checks) Lookup(root, name string) (check.Check, error) {
	checks, found := c.find(root)
	return check.Lookup(slices.Concat(checks, found.Duplicates, check.Scripts(root)), name)
}

// ForTask are the checks that a task's claim may have to pass, whichever files it changes.
func (c *Checks) ForTask(root string, t event.Task) []check.Check {
	notYetDue := recorder.Read(c.recorder, unmetGates)
	checks := slices.DeleteFunc(c.in(root), func(each check.Check) bool {
		return each.AtEnd || each.Script && slices.ContainsFunc(notYetDue, each.Named)
	})
	for _, gate := range t.Gates {
		each, err := c.Lookup(root, gate)
		if err == nil && !slices.ContainsFunc(checks, named(gate)) && !slices.ContainsFunc(c.searchAsChosen().Skipped(), each.Named) {
			checks = append(checks, each)
		}
	}
	return checks
}

// unmetGates are the scripts that have never passed and that an unfinished task names as its own.
// Each waits for its task, since no other task could make it pass.
func unmetGates(s *event.State) []string {
	var gates []string
	for i := range s.Tasks {
		if s.Tasks[i].Status != event.Done {
			gates = append(gates, s.Tasks[i].Gates...)
		}
	}
	return slices.DeleteFunc(gates, func(gate string) bool { return isGreen(s.Checks, gate) })
}

func isGreen(results []event.CheckFinished, name string) bool {
	return slices.ContainsFunc(results, func(result event.CheckFinished) bool {
		return result.OK() && strings.EqualFold(result.Name, name)
	})
}

// JudgingFiles are globs of the files that judge a task, which its agent may therefore not change.
// A check script of the project's own is free if the task names it.
func (c *Checks) JudgingFiles(t event.Task) []string {
	globs := []string{check.ScriptDir, assets.AgentDir + "/reviewer.agent.md"}
	for _, each := range c.All() {
		for _, file := range each.Files() {
			if !strings.Contains(t.UsersWords(), path.Base(file)) {
				globs = append(globs, file)
			}
		}
	}
	return globs
}

// CanRun finds, before the run, a check whose program is missing or a --skip-check that names none.
func (c *Checks) CanRun() error {
	c.Forget()
	unskipped := *c.settings
	unskipped.SkipChecks = nil
	search := c.search
	search.Settings = &unskipped
	found := search.Run().All()
	// In a settings file, a name may be that of a check which is detected only later.
	if c.settings.Origin("skipChecks").IsFlag() && len(found) > 0 {
		for _, name := range c.settings.SkipChecks {
			if _, err := check.Lookup(found, name); err != nil {
				return fmt.Errorf("--skip-check: %w", err)
			}
		}
	}
	for _, each := range c.in(search.Root) {
		if program := each.Missing(search.Root); program != "" {
			return cannotRun(each, program+" was not found")
		}
	}
	return nil
}

func cannotRun(c check.Check, cause string) *event.Halt {
	reason := fmt.Sprintf("the check %q cannot run: %s; install it, or pass --skip-check %q or --check", c.Name, phrase.Clause(cause), c.Name)
	return &event.Halt{Exit: event.ExitSetup, Reason: reason}
}
