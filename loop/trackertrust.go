package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ralph/config/textfile"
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

// allRepositoryCommands is RepositoryCommands with those of the tracker.
func allRepositoryCommands(o Options) []string {
	return append(RepositoryCommands(o), trackerCommands(o, o.Source)...)
}

// confirmTrackerCommands shows those commands before their first run, and again when they have changed.
// To start a run with nobody to ask is to trust them, as it is for hooks.
func confirmTrackerCommands(ctx context.Context, o Options, confirm Confirm) error {
	commands := trackerCommands(o, o.Source)
	if len(commands) == 0 || isTrusted(trackerTrustFile(o), commands) {
		return nil
	}
	if confirm != nil && !o.Yes {
		err := require(ctx, confirm, "Run the tracker's commands in this repository's settings?", strings.Join(commands, "\n"))
		if err != nil {
			return err
		}
	}
	return textfile.Text{Body: digestOf(commands)}.Write(trackerTrustFile(o))
}

// requireTrustedTracker keeps a dry run or a rollback from running commands that no run has been started with.
func requireTrustedTracker(o Options, source journal.Source) error {
	commands := trackerCommands(o, source)
	if len(commands) == 0 || o.Yes || isTrusted(trackerTrustFile(o), commands) {
		return nil
	}
	return fmt.Errorf("the repository's settings have commands that you have not agreed to yet: read them, then start a run or pass --yes\n%s", strings.Join(commands, "\n"))
}

func trackerTrustFile(o Options) string { return Store(o.Repo).File("trusted-for-tracker") }
