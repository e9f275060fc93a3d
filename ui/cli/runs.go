package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/proc"
	"ralph/ui/look"
)

func newRunsCommand(a *app) *cobra.Command {
	var json bool
	cmd := &cobra.Command{
		Use: "runs", Short: "List the runs, with their state, progress, cost and age", Args: cobra.NoArgs, SuggestFor: []string{"list", "ls", "ps"},
		Example: "  ralph runs\n  ralph runs --json",
		RunE:    func(*cobra.Command, []string) error { return listRuns(a, json) },
	}
	cmd.Flags().BoolVar(&json, "json", false, "print an array of JSON")
	return cmd
}

// runReport is an element of `ralph runs --json`. Scripts read it, so a field stays once it is here.
type runReport struct {
	Run     string          `json:"run"`
	Branch  string          `json:"branch"`
	Plan    string          `json:"plan"`
	State   string          `json:"state"` // running, paused or ended
	Live    bool            `json:"live"`
	Died    bool            `json:"died,omitempty"`
	Merged  bool            `json:"merged,omitempty"`
	PID     int             `json:"pid,omitempty"`
	End     *event.RunEnded `json:"end,omitempty"`
	Done    int             `json:"done"`
	Total   int             `json:"total"`
	Needs   int             `json:"needs"` // how many things wait for a person
	Tokens  event.Tokens    `json:"tokens"`
	Started time.Time       `json:"started"`
	Updated time.Time       `json:"updated"`
}

func newRunReport(found *loop.Found) runReport {
	s := &found.State
	report := runReport{
		Run: found.ID, Branch: found.Branch, Plan: s.Run.Plan, State: stateName(s), Live: found.Holder != nil, Died: found.Died, End: s.End,
		Done: s.Count(event.Done), Total: len(s.Tasks), Needs: len(s.Needs()), Tokens: s.Tokens, Started: s.Started, Updated: s.Updated,
	}
	if found.Holder != nil {
		report.PID = found.Holder.PID
	}
	return report
}

func listRuns(a *app, json bool) error {
	p, err := a.openProject()
	if err != nil {
		return err
	}
	runs, err := lookAtRuns(p.repo)
	switch {
	case err != nil:
		return err
	case json:
		reports := make([]runReport, len(runs))
		for i := range runs {
			reports[i] = newRunReport(&runs[i].Found)
			reports[i].Merged = runs[i].settled == "merged"
		}
		return printJSON(a.host.Streams.Out, reports)
	case len(runs) == 0:
		return a.print(sentence(loop.ErrNoRun.Error()) + "\n" + liveElsewhereText(p.repo))
	}
	return a.print(runsTable(runs) + liveElsewhereText(p.repo))
}

// liveElsewhereText has a line for each live run of the repository's other work trees, since those spend tokens out of sight.
func liveElsewhereText(repo *gitops.Repo) string {
	store := loop.Store(repo)
	runs, _ := store.RunsElsewhere() // Listing this work tree's runs has read them all.
	var text strings.Builder
	for _, run := range runs {
		if store.IsLive(run) {
			fmt.Fprintf(&text, "The run on %s is live in %s, and takes its commands there.\n", run.Branch, loop.WorkTreeOf(run))
		}
	}
	return text.String()
}

// listedRun is a run as the lists show it.
type listedRun struct {
	loop.Found
	// settled is "merged" or "deleted" once the user has dealt with its branch. It then needs nothing.
	settled string
}

func listRun(repo *gitops.Repo, found loop.Found) listedRun {
	listed := listedRun{Found: found}
	switch {
	case found.State.End == nil:
	case repo.Tip(found.Branch) == "":
		listed.settled = "deleted"
	case loop.IsMerged(repo, &found):
		listed.settled = "merged"
	}
	return listed
}

// lookAtRuns lists the runs that need the user first, then the other live ones, then the rest. Within each, the latest is first.
func lookAtRuns(repo *gitops.Repo) ([]listedRun, error) {
	stored, err := loop.Store(repo).Runs()
	runs := make([]listedRun, len(stored))
	for i := range stored {
		found, lookErr := loop.Look(repo, stored[i])
		runs[i] = listRun(repo, found)
		err = errors.Join(err, lookErr)
	}
	slices.SortStableFunc(runs, func(a, b listedRun) int { return cmp.Compare(urgency(&b), urgency(&a)) })
	return runs, err
}

func urgency(found *listedRun) int {
	switch {
	case found.settled != "":
		return 0
	case needsUser(&found.Found):
		return 2
	case found.Holder != nil:
		return 1
	}
	return 0
}

func needsUser(found *loop.Found) bool {
	return found.Died || slices.ContainsFunc(found.State.Needs(), event.Need.HoldsUp)
}

// standingWord is a run's state in a word or two.
func standingWord(found *listedRun) string {
	end := found.State.End
	switch {
	case found.settled != "":
		return found.settled
	case found.Died:
		return "died"
	case needsUser(&found.Found):
		return "needs you"
	case end == nil:
		return "running"
	}
	words := map[event.Exit]string{event.ExitDone: "finished", event.ExitLimit: "at a limit", event.ExitInterrupted: "stopped"}
	return cmp.Or(words[end.Exit], "unfinished")
}

func costOf(spent event.Tokens) string {
	return cmp.Or(phrase.Billed(spent), look.Tokens(spent)+" tokens")
}

func runsTable(runs []listedRun) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "BRANCH\tSTATE\tDONE\tCOST\tUPDATED\tPLAN\tID")
	for i := range runs {
		found := &runs[i]
		s := &found.State
		fmt.Fprintf(table, "%s\t%s\t%d/%d\t%s\t%s\t%s\t%s\n",
			found.Branch, standingWord(found), s.Count(event.Done), len(s.Tasks), costOf(s.Tokens), humanize.Time(s.Updated), phrase.Line(s.Run.Plan, 40), found.ID)
	}
	_ = table.Flush() // A strings.Builder takes any write.
	return text.String()
}

// runFlag names a run in a command that the user is told to type. A branch's name may hold what a shell would act on.
func runFlag(branch string) string { return " --run " + proc.Quote(branch) }
