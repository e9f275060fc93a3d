package config

import "slices"

// setting is a row of the table.
type setting struct {
	key  string
	flag flag
	help string
	// field binds the row to its place in a Settings.
	field func(*Settings) field
}

// flag is a setting's form on the command line. A name that starts with "no-"
// turns its setting off.
type flag struct{ name, short, alias, arg string }

// table has every setting. To add one, add a field to Settings and a row to the part of its topic, and
// run `go test ./config -update`.
var table = slices.Concat(planSettings, limitSettings, agentSettings, workSettings, branchSettings, outputSettings)
