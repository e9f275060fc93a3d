package loop

import (
	"context"
	"fmt"
	"strings"

	"ralph/config/textfile"
)

// trustedCommands are commands from the repository's settings that the user agrees to apart from the others.
type trustedCommands struct {
	commands []string
	// file is where the store keeps what was agreed to.
	file, question string
}

func (c trustedCommands) isAgreed(o Options) bool {
	return len(c.commands) == 0 || isTrusted(Store(o.Repo).File(c.file), c.commands)
}

// confirm shows the commands before their first run, and again when they have changed.
// To start a run with nobody to ask is to trust them, as it is for hooks.
func (c trustedCommands) confirm(ctx context.Context, o Options, confirm Confirm) error {
	if c.isAgreed(o) {
		return nil
	}
	if confirm != nil && !o.Yes {
		if err := require(ctx, confirm, c.question, strings.Join(c.commands, "\n")); err != nil {
			return err
		}
	}
	return textfile.Text{Body: digestOf(c.commands)}.Write(Store(o.Repo).File(c.file))
}

// require keeps a dry run or a rollback from running commands that no run has been started with.
func (c trustedCommands) require(o Options) error {
	if o.Yes || c.isAgreed(o) {
		return nil
	}
	return fmt.Errorf("the repository's settings have commands that you have not agreed to yet: read them, then start a run or pass --yes\n%s", strings.Join(c.commands, "\n"))
}
