package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/journal"
	"ralph/loop/workspace"
)

type cleanOptions struct {
	all, yes, dryRun bool
	// drop is the name of something that is kept.
	drop string
}

func newCleanCommand(a *app) *cobra.Command {
	var o cleanOptions
	cmd := &cobra.Command{
		Use: "clean", Short: "Delete workspaces, and the checkpoints and transcripts of old runs", Args: cobra.NoArgs,
		Long: "Delete the agent's workspaces, and the checkpoints, transcripts and private copies of old runs. Branches stay.\n\n" +
			"A run is old when its branch is deleted, or when it has finished and is merged or is not the last one.\n" +
			"What Ralph has kept of your own work stays even with --all. `ralph status` lists it, and --drop gives it up.",
		Example: "  ralph clean --dry-run\n  ralph clean --yes\n  ralph clean --drop 41d07be93c5a",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("drop") {
				return o.dropKept(a)
			}
			return o.run(a)
		},
	}
	cmd.Flags().BoolVar(&o.all, "all", false, "also unfinished runs, and workspaces with work that is nowhere else")
	cmd.Flags().StringVar(&o.drop, "drop", "", "give up what is kept under this `NAME`, and nothing else")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&o.yes, "force", false, "the same as --yes")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "only say what would go")
	exclusive(cmd, []string{"all", "drop"})
	_ = cmd.RegisterFlagCompletionFunc("drop", completer{a}.keptNames) // It fails only for a flag that does not exist.
	return cmd
}

// cleanup is what `ralph clean` is about to delete.
type cleanup struct {
	runs       []journal.Run
	workspaces []workspace.Stored
	// lines tell the user what goes, and what stays.
	lines []string
}

func (o cleanOptions) run(a *app) error {
	p, err := a.openProject()
	if err != nil {
		return err
	}
	var c cleanup
	if err := c.addRuns(p.repo, o.all); err != nil {
		return err
	}
	c.addWorkspaces(p.repo, o.all)
	if err := a.println(strings.Join(c.lines, "\n")); err != nil {
		return err
	}
	if o.dryRun || len(c.runs)+len(c.workspaces) == 0 {
		return nil
	}
	if !o.yes && !askYesOrNo(a.host.Streams, "Delete these? Branches stay.") {
		return errors.New("nothing was deleted: pass --yes to delete these")
	}
	if err := loop.Delete(p.repo, c.runs); err != nil {
		return err
	}
	if len(c.workspaces) == 0 {
		return a.println("Deleted.")
	}
	freed, err := loop.RemoveWorkspaces(p.repo, c.workspaces)
	if err != nil {
		return err
	}
	return a.println("Deleted. The workspaces held " + sizeText(freed) + ".")
}

func (c *cleanup) addRuns(repo *gitops.Repo, all bool) error {
	list := loop.OldRuns
	if all {
		list = loop.Runs
	}
	runs, err := list(repo)
	if err != nil && !errors.Is(err, loop.ErrNoRun) {
		return err
	}
	c.runs = runs
	if len(runs) == 0 {
		c.lines = append(c.lines, "There is no old run to clean.")
	}
	for _, run := range runs {
		c.lines = append(c.lines, whatGoesWith(run))
	}
	return nil
}

func (c *cleanup) addWorkspaces(repo *gitops.Repo, all bool) {
	if len(loop.Store(repo).Holders()) > 0 {
		c.lines = append(c.lines, "The workspaces stay while a run is live.")
		return
	}
	for _, stored := range workspace.List(repo.Root) {
		line := fmt.Sprintf("workspace %s: %s", stored.Dir, sizeText(stored.Bytes))
		if stored.Holds != "" {
			line += ", with " + stored.Holds
		}
		if stored.Holds == "" || all {
			c.workspaces = append(c.workspaces, stored)
		} else {
			line += "; it stays unless you pass --all"
		}
		c.lines = append(c.lines, line)
	}
}

func sizeText(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }

func whatGoesWith(run journal.Run) string {
	state, _ := run.State() // A damaged run is listed with what can be read of it.
	return fmt.Sprintf("%s  %s: %d checkpoints (%d rolled back), %s of transcripts and private copies",
		run.Touched.Format(time.DateOnly), run.Branch, len(state.Checkpoints), len(newStatusReport(&loop.Found{State: state}).Undone), sizeText(run.Size()))
}

// dropKept asks nothing, since the user has named the very thing.
func (o cleanOptions) dropKept(a *app) error {
	p, err := a.openProject()
	if err != nil {
		return err
	}
	kept, err := gitops.ShelfOf(p.repo).List()
	if err != nil {
		return err
	}
	at := slices.IndexFunc(kept, func(each gitops.Kept) bool { return each.Name == o.drop })
	if at < 0 {
		return fmt.Errorf("nothing is kept under the name %q: `ralph status` lists what is", o.drop)
	}
	if o.dryRun {
		return a.println("This would give up " + kept[at].What + ".")
	}
	if err := gitops.ShelfOf(p.repo).Drop(o.drop); err != nil {
		return err
	}
	return a.println("Gave up " + kept[at].What + ".")
}
