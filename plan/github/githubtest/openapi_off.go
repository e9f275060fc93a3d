//go:build !openapi

package githubtest

// exchangeChecks has none in an ordinary build. The build tag openapi adds the check
// against GitHub's published description, which has to be downloaded first.
func exchangeChecks() ([]exchangeCheck, error) { return nil, nil }
