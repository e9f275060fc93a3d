package config

import (
	"slices"
	"strings"
)

// IsFlag reports whether the value was given on the command line.
func (o Origin) IsFlag() bool { return strings.HasPrefix(o.Name, "--") }

// IsRepeatable reports whether the flag of that name adds to a list each time that it is given.
func IsRepeatable(flag string) bool {
	defaults := Defaults()
	return slices.ContainsFunc(table, func(row setting) bool { return row.flag.name == flag && repeatable(row.field(&defaults)) })
}
