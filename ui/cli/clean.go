package cli

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ralph/loop"
	"ralph/loop/journal"
)

func (a *app) cleanCommand() *cobra.Command {
	var all, yes, dry bool
	cmd := &cobra.Command{
		Use: "clean", Short: "Delete the checkpoints, transcripts and private copies of old runs", Args: cobra.NoArgs,
		Long: "Delete the checkpoints, transcripts and private copies of old runs. Branches stay.\n\n" +
			"A run is old when its branch is deleted, or when it has finished and is merged or is not the last one.",
		Example: "  ralph clean --dry-run\n  ralph clean --yes",
		RunE: func(*cobra.Command, []string) error {
			old, err := a.oldRuns(all)
			if len(old) == 0 && (err == nil || errors.Is(err, loop.ErrNoRun)) {
				_, err = fmt.Fprintln(a.Out, "There is no old run to clean.")
				return err
			}
			if err != nil || dry {
				return err
			}
			if !yes && !a.agrees("Delete these? Their branches stay.") {
				return errors.New("nothing was deleted: pass --yes to delete these")
			}
			return a.clean(old)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "every run, unfinished ones too")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&yes, "force", false, "the same as --yes")
	cmd.Flags().BoolVar(&dry, "dry-run", false, "only say what would go")
	return cmd
}

// oldRuns lists the runs that would go, and says what goes with each.
func (a *app) oldRuns(all bool) ([]journal.Run, error) {
	old, err := a.runs()
	if err == nil && !all {
		old, err = loop.OldRuns(a.repo)
	}
	for _, run := range old {
		s, _ := run.State() // a damaged run is listed with what can be read of it
		fmt.Fprintf(a.Out, "%s  %s: %d checkpoints (%d rolled back), %d KB of transcripts and private copies\n",
			run.Touched.Format("2006-01-02"), run.Branch, len(s.Checkpoints), len(newReport(&s).Undone), run.Size()>>10)
	}
	return old, err
}

func (a *app) agrees(question string) bool {
	if !a.InIsTerminal {
		return false
	}
	fmt.Fprint(a.Err, question, " [y/N] ")
	answer, _ := bufio.NewReader(a.In).ReadString('\n') // no answer is a no
	return strings.HasPrefix(strings.ToLower(answer), "y")
}

func (a *app) clean(old []journal.Run) error {
	if err := loop.Delete(a.repo, old); err != nil {
		return err
	}
	_, err := fmt.Fprintln(a.Out, "Deleted.")
	return err
}
