// Package e2e holds the end-to-end tests. They drive the built binary, real git and the real
// Copilot CLI, which they install if there is none. Only the model is scripted.
package e2e
