// Package e2e holds the end-to-end tests. They drive the built binary, real git and the real
// Copilot CLI, which they install if there is none. Only the model is scripted.
//
// They cover only what needs those: Copilot, the terminal, signals and crashes. Commands are tested
// in package cli and the logic of a run in package loop, both in-process. With -short nothing here runs.
package e2e
