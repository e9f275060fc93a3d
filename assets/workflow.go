package assets

import _ "embed"

//go:embed workflow.yml
var workflow string

// Workflow is the GitHub Actions workflow that `ralph init --actions` writes.
func Workflow() string { return workflow }
