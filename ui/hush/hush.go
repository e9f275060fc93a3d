// Package hush keeps Bubble Tea from asking the terminal for its background as it loads. That
// would happen in every command, swallow keys typed ahead, and take five seconds where
// nothing answers. Bubble Tea does not ask a dumb terminal, so TERM says so for that moment.
//
// Go initialises packages in the order of their paths, each once its imports are ready. So
// this one, as long as it imports only os, comes before text/template, which Bubble Tea needs.
package hush

import "os"

var term, wasSet = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") } // the name is valid, so this cannot fail

// End puts TERM back. A package that imports Bubble Tea calls it from its init.
func End() {
	if wasSet {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
