package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"ralph/loop"
	"ralph/loop/journal"
)

type cleanOptions struct{ all, yes, dryRun bool }

func newCleanCommand(a *app) *cobra.Command {
	var o cleanOptions
	cmd := &cobra.Command{
		Use: "clean", Short: "Delete the checkpoints, transcripts and private copies of old runs", Args: cobra.NoArgs,
		Long: "Delete the checkpoints, transcripts and private copies of old runs. Branches stay.\n\n" +
			"A run is old when its branch is deleted, or when it has finished and is merged or is not the last one.",
		Example: "  ralph clean --dry-run\n  ralph clean --yes",
		RunE:    func(*cobra.Command, []string) error { return o.run(a) },
	}
	cmd.Flags().BoolVar(&o.all, "all", false, "every run, unfinished ones too")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&o.yes, "force", false, "the same as --yes")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "only say what would go")
	return cmd
}

func (o cleanOptions) run(a *app) error {
	p, err := a.openProject()
	if err != nil {
		return err
	}
	list := loop.OldRuns
	if o.all {
		list = loop.Runs
	}
	runs, err := list(p.repo)
	if err != nil && !errors.Is(err, loop.ErrNoRun) {
		return err
	}
	if len(runs) == 0 {
		return a.println("There is no old run to clean.")
	}
	for _, run := range runs {
		if err := a.println(whatGoesWith(run)); err != nil {
			return err
		}
	}
	if o.dryRun {
		return nil
	}
	if !o.yes && !askYesOrNo(a.host.Streams, "Delete these? Their branches stay.") {
		return errors.New("nothing was deleted: pass --yes to delete these")
	}
	if err := loop.Delete(p.repo, runs); err != nil {
		return err
	}
	return a.println("Deleted.")
}

func whatGoesWith(run journal.Run) string {
	state, _ := run.State() // A damaged run is listed with what can be read of it.
	return fmt.Sprintf("%s  %s: %d checkpoints (%d rolled back), %d KB of transcripts and private copies",
		run.Touched.Format(time.DateOnly), run.Branch, len(state.Checkpoints), len(newStatusReport(&state).Undone), run.Size()>>10)
}
