// Package hush keeps Bubble Tea from asking the terminal for its background as it loads. That
// would happen in every command, swallow keys typed ahead, and take five seconds where
// nothing answers. Bubble Tea does not ask a dumb terminal, so TERM says so for that moment.
//
// Go initialises packages in the order of their paths, each once its imports are ready. So
// this one, as long as it imports only os, comes before text/template, which Bubble Tea needs.
package hush

import "os"

var realTerm, termWasSet = os.LookupEnv("TERM")

// Setting a variable fails only for an invalid name, so its errors are ignored in this package.
func init() { _ = os.Setenv("TERM", "dumb") }

// End puts TERM back. A package that imports Bubble Tea calls it from its init.
func End() {
	if termWasSet {
		_ = os.Setenv("TERM", realTerm)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
