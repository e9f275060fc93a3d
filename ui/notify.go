package ui

import (
	"fmt"
	"io"

	"github.com/gen2brain/beeep"
)

// notifier returns a function that rings the bell and, if asked, tells the desktop.
func notifier(terminal io.Writer) func(text string, desktop bool) {
	return func(text string, desktop bool) {
		fmt.Fprint(terminal, "\a")
		if desktop {
			// Where there is no desktop this fails, and the bell has to do.
			_ = beeep.Notify("Ralph", text, "")
		}
	}
}
