package loop

import (
	"os"
	"slices"
	"time"

	"ralph/gitops"
	"ralph/loop/journal"
	"ralph/loop/planstore"
	"ralph/plan"
)

// archiveLastPRD puts the last run's PRD and progress.txt away if the file names another branch now.
// It returns the folder that they are in, or "" if there was nothing to archive.
func archiveLastPRD(repo *gitops.Repo, stored journal.Run, current *planstore.Plan) (string, error) {
	if current.Content.Format != plan.PRD {
		return "", nil
	}
	runs, err := Store(repo).Runs()
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(runs, func(run journal.Run) bool { return run.ID != stored.ID && run.Source.Same(stored.Source) })
	if i < 0 || runs[i].Named == "" || runs[i].Named == current.Content.Branch {
		return "", nil
	}
	prd, err := lastVersion(repo, runs[i], current.Content.Path)
	if err != nil || len(prd) == 0 {
		return "", err
	}
	return plan.Archive(current.Source, runs[i].Named, prd, time.Now())
}

// lastVersion is a file of the plan as a run left it. It is empty if the run's commits have been cleaned away.
func lastVersion(repo *gitops.Repo, run journal.Run, file string) ([]byte, error) {
	state, err := run.State()
	if err != nil || state.Checkpoint(state.Current) == nil {
		return nil, err
	}
	last := state.Checkpoint(state.Current)
	if name := last.Outside[file]; name != "" {
		return os.ReadFile(vaultOf(run).Path(name))
	}
	path, _ := repo.Rel(file) // one outside the repository has a copy
	text, _ := repo.File(last.Commit, path)
	return []byte(text), nil
}
