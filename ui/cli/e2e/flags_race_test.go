//go:build race

package e2e

// The binary is where the races would be.
var buildFlags = []string{"-race"}
