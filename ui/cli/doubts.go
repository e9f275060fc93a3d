package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/plan"
)

// isInDoubt says that the user has to agree to the reading of a plan before it runs. A format
// that they have named is their answer, and a run that resumes has had it.
func (f *planFinder) isInDoubt(ctx context.Context, source journal.Source, p *plan.Plan) bool {
	return len(p.Doubts) > 0 && source.Format == "" && !loop.Resumes(ctx, f.session.options, source)
}

// settleDoubts shows what was read from a plan that may have been misread, and asks whether to go on.
// Without a screen that is an error, even with --yes, which was given before anybody knew of the doubt.
func (f *planFinder) settleDoubts(ctx context.Context, source journal.Source, p *plan.Plan) error {
	if !f.isInDoubt(ctx, source, p) {
		return nil
	}
	screen := f.session.display.screen
	if screen == nil {
		return errors.New(event.Printable("the plan may have been misread, so nothing was run.\n" + describeReading(p) + "\n" + adviceOnDoubts(p)))
	}
	yes, err := screen.Confirm(ctx, "Run the plan as it was read?", describeReading(p)+"\n\n"+adviceOnDoubts(p))
	if err == nil && !yes {
		return loop.ErrDeclined
	}
	return err
}

// describeReading lists the doubts, and the tasks that would run first.
func describeReading(p *plan.Plan) string {
	const maxListed = 10
	var text strings.Builder
	open := p.RunOrder()
	fmt.Fprintf(&text, "%s\n\nRead as %s, with %d of %d tasks to run:", strings.Join(p.Doubts, "\n"), p.Format, len(open), len(p.Tasks))
	for i, task := range open[:min(len(open), maxListed)] {
		fmt.Fprintf(&text, "\n  %d. %s", i+1, task.Title)
	}
	if len(open) > maxListed {
		fmt.Fprintf(&text, "\n  and %d more", len(open)-maxListed)
	}
	return text.String()
}

func adviceOnDoubts(p *plan.Plan) string {
	return fmt.Sprintf("Correct the plan, or pass --format %s to run it as it was read.", p.Format)
}
