package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
	"ralph/loop/secret"
	"ralph/loop/verify"
	"ralph/loop/workspace/equip"
)

// dependencyFiles are those whose change calls for an install.
var dependencyFiles = []string{"package.json", "*.lock", "*-lock.*", "*.lockb", "pyproject.toml", "requirements*.txt", "Gemfile", "go.mod", "composer.json"}

// lockFiles are those among them that say exactly what is installed.
var lockFiles = []string{"*.lock", "*-lock.*", "*.lockb", "requirements*.txt"}

// setup makes the project work in a workspace as it does in the user's checkout.
type setup struct {
	command string // the user's own, or ""
	dir     string // where it runs, from the root
	checks  *verify.Checks
	secrets *secret.Set
	// awaitTurn is as in a Request. It is nil for work that is no task's.
	awaitTurn func(context.Context) error
}

func (p *Provider) setup() setup {
	return setup{command: p.Setup, dir: p.Dir, checks: p.Checks, secrets: p.Secrets}
}

// run equips a workspace that holds the commit, and installs what that does not bring.
func (s setup) run(ctx context.Context, task string, leased *lease, commit string) (equip.Report, error) {
	goesOn := commit != leased.history.filledAt && leased.slot.read(unlandedFile) == leased.pool.owner(task)
	if !goesOn {
		if err := leased.clearUnlandedWork(ctx, commit); err != nil {
			return equip.Report{}, err
		}
	}
	report, err := leased.equip(ctx, commit)
	if err != nil {
		return report, err
	}
	s.secrets.AddFiles(leased.pool.checkout.Root, report.SecretFiles())
	if report.KeepsInstall && leased.history.heldTree == "" {
		// The install is from an earlier process, and may be for work that has never landed.
		leased.history.heldTree = leased.slot.read(heldFile)
	}
	if err := s.installIfNeeded(ctx, task, leased, commit); err != nil {
		return report, err
	}
	if goesOn || task == "" {
		return report, nil
	}
	return report, leased.slot.write(unlandedFile, leased.pool.owner(task))
}

// installIfNeeded runs the user's set-up command, or else the project's own if a lock file has changed.
func (s setup) installIfNeeded(ctx context.Context, task string, leased *lease, commit string) error {
	if s.command != "" {
		return s.runUsersCommandIfNeeded(ctx, task, leased, commit)
	}
	files := leased.clone.Files
	// The copies are of the dependencies that the run started with. What a task has installed since is only in its own workspace.
	installedFor := cmp.Or(leased.history.heldTree, leased.pool.recorder.Run().Base)
	detected := check.Setup(files.Abs(s.dir))
	if detected == "" || !differIn(files.Repo, installedFor, commit, lockFiles) {
		return nil
	}
	// A failure is shown, and the checks then say whether it matters.
	_, err := s.install(ctx, task, leased, detected, commit)
	return err
}

// runUsersCommandIfNeeded runs the set-up command once in a workspace, and again whenever a file of dependencies has changed.
func (s setup) runUsersCommandIfNeeded(ctx context.Context, task string, leased *lease, commit string) error {
	setUpAt := leased.history.setUpAt
	if setUpAt != "" && !differIn(leased.clone.Files.Repo, setUpAt, commit, dependencyFiles) {
		return nil
	}
	if s.awaitTurn != nil {
		if err := s.awaitTurn(ctx); err != nil {
			return err
		}
	}
	failure, err := s.install(ctx, task, leased, s.command, commit)
	if err == nil && failure != "" {
		err = fmt.Errorf("`%s` failed in a new workspace: name a command that works with --setup\n%s", s.command, failure)
	}
	return err
}

// install runs a command in the workspace, and returns its output if it fails.
func (s setup) install(ctx context.Context, task string, leased *lease, command, commit string) (failure string, err error) {
	files := leased.clone.Files
	before, err := files.Snapshot()
	if err != nil {
		return "", err
	}
	asCheck := check.Check{Check: config.Check{Name: "setup", Command: command}, Dir: s.dir}
	var result event.CheckFinished
	err = leased.noteSetUp(ctx, before, func() (err error) {
		result, err = s.checks.RunAside(ctx, task, asCheck, files.Root)
		return err
	})
	if err != nil {
		return "", err
	}
	if result.OK() {
		leased.history.setUpAt = commit
	} else {
		leased.pool.recorder.Warn(task, "`"+command+"` failed in the workspace:\n"+result.Output)
	}
	_, err = files.IgnoreByproducts(before)
	return result.Output, err
}

// sayWhatTheCheckoutLacks tells the user what a task that has landed did beyond its commit.
func (s setup) sayWhatTheCheckoutLacks(leased *lease, landed guard.Work, rec *recorder.Recorder) {
	files := leased.clone.Files
	locks := slices.DeleteFunc(gitops.Paths(landed.Changes), func(path string) bool { return !check.Matches(lockFiles, path) })
	if len(locks) > 0 {
		advice := "install them"
		if command := cmp.Or(s.command, check.Setup(files.Abs(s.dir))); command != "" {
			advice = "run `" + command + "`"
		}
		rec.Warn("", fmt.Sprintf("%s has changed, so your checkout lacks the new dependencies: %s.", phrase.List(locks), advice))
	}
	ignored, _ := equip.Changed(context.Background(), leased.equipOptions(landed.Tree)) // This is only advice.
	ignored = slices.DeleteFunc(ignored, func(path string) bool { return !rec.FirstTime("ignored " + path) })
	if len(ignored) > 0 {
		rec.Warn("", fmt.Sprintf("Your checkout lacks the task's changes to %s, which git ignores. They are in the workspace, or set aside next to it, below %s.", phrase.List(ignored), leased.slot.dir))
	}
}

// differIn reports whether two trees, or commits, differ in a file that one of the globs names. In doubt they do.
func differIn(repo *gitops.Repo, a, b string, globs []string) bool {
	changed, err := repo.ChangedPaths(a, b)
	return err != nil || slices.ContainsFunc(changed, func(file string) bool { return check.Matches(globs, file) })
}

// worksElsewhereToo reports whether another workspace would have all that a tree needs. It would
// not if an agent has installed something in this one, unless Ralph knows how to do the same there.
func (s setup) worksElsewhereToo(ctx context.Context, leased *lease, tree string) bool {
	files := leased.clone.Files
	installsFromLock := check.Setup(files.Abs(s.dir)) != "" && differIn(files.Repo, leased.pool.recorder.Run().Base, tree, lockFiles)
	if s.command != "" || installsFromLock {
		return true
	}
	strays, err := equip.FindStrays(ctx, leased.equipOptions(tree), files.Repo, false)
	return err == nil && !strays.HasInstall
}
