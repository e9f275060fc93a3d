package publish

import (
	"context"
	"slices"

	"ralph/loop/tracker"
	"ralph/plan"
)

// List reads the plan from the options' tracker, as it will be once the tracker has been told all. It writes nothing.
func List(ctx context.Context, o Options) (*plan.Plan, error) {
	listed, err := o.tracker().List(ctx)
	// GitHub's issues have looked for finished work themselves, since that may be in a pull request from another machine.
	if err != nil || o.Tracker == nil {
		return listed, err
	}
	m, err := loadMemory(o.Memory)
	if err != nil {
		return nil, err
	}
	records := m.Tasks[o.Tracker.Name()]
	for i := range listed.Tasks {
		if r := records[listed.Tasks[i].ID]; r != nil {
			listed.Tasks[i].Done = o.isDone(r, listed.Tasks[i].Done)
		}
	}
	dropDoneByOthers(listed, records)
	return listed, nil
}

// isDone goes by the tracker, unless an outage or a crash has kept Ralph's last word from it.
func (o Options) isDone(r *record, listedAsDone bool) bool {
	if r.Outcome != tracker.Done {
		return listedAsDone && r.Closed == tracker.No
	}
	workIsHere := r.Closed != tracker.Yes && r.Commit != "" && o.Repo.IsAncestor(r.Commit, o.Repo.Tip(o.Repo.CurrentBranch()))
	return listedAsDone || workIsHere
}

// dropDoneByOthers leaves out a tracker's history, which may be thousands of tasks. What Ralph has
// finished stays, so that a new run does not build on work that waits on another run's branch.
func dropDoneByOthers(listed *plan.Plan, records map[string]*record) {
	dropped := map[string]bool{}
	for _, t := range listed.Tasks {
		dropped[t.ID] = t.Done && records[t.ID] == nil
	}
	listed.Tasks = slices.DeleteFunc(listed.Tasks, func(t plan.Task) bool { return dropped[t.ID] })
	for i := range listed.Tasks {
		t := &listed.Tasks[i]
		t.DependsOn = slices.DeleteFunc(t.DependsOn, func(id string) bool { return dropped[id] })
	}
}
