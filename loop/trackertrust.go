package loop

import (
	"context"
	"slices"

	"ralph/loop/journal"
)

// trackerCommands lists the commands for this plan's tracker that come from the repository's settings.
// They are trusted apart from the others, since they run before the plan and its commands are known.
func trackerCommands(o Options, source journal.Source) []string {
	if !source.Command {
		return nil
	}
	settings := &o.Settings
	return slices.Concat(
		ifFromRepository(settings, "tracker.list", "tracker.list", settings.Tracker.List),
		ifFromRepository(settings, "tracker.tell", "tracker.tell", settings.Tracker.Tell),
	)
}

// allRepositoryCommands is RepositoryCommands with those of the tracker and the agents.
func allRepositoryCommands(o Options) []string {
	return slices.Concat(RepositoryCommands(o), trackerCommands(o, o.Source), agentCommands(o).commands)
}

func trackerTrust(o Options, source journal.Source) trustedCommands {
	return trustedCommands{commands: trackerCommands(o, source), file: "trusted-for-tracker", question: "Run the tracker's commands in this repository's settings?"}
}

func confirmTrackerCommands(ctx context.Context, o Options, confirm Confirm) error {
	return trackerTrust(o, o.Source).confirm(ctx, o, confirm)
}

func requireTrustedTracker(o Options, source journal.Source) error {
	return trackerTrust(o, source).require(o)
}
