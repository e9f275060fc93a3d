package cli

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"ralph/config"
	"ralph/loop"
)

// newRunFlagSet reads the command line of a run, also a stored one with a flag that this release has dropped.
func newRunFlagSet() *pflag.FlagSet {
	flags := pflag.NewFlagSet("run", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	new(runOptions).add(flags)
	return flags
}

// settingFlags picks the flags that are settings of the run from its command line, each as --name=value.
func settingFlags(args []string) ([]string, error) {
	settings := pflag.NewFlagSet("settings", pflag.ContinueOnError)
	config.AddFlags(settings)
	var picked []string
	flags := newRunFlagSet()
	err := flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		// How much is printed belongs to one command, as --plain does.
		if settings.Lookup(flag.Name) == nil || flag.Name == "verbose" {
			return nil
		}
		written := "--" + mainName(flags, flag)
		if flag.NoOptDefVal == "" || value != flag.NoOptDefVal {
			written += "=" + value
		}
		picked = append(picked, written)
		return nil
	})
	return picked, err
}

// mainName is a setting's flag as the help has it. An alias is a hidden flag that shares the value of that one.
func mainName(flags *pflag.FlagSet, flag *pflag.Flag) string {
	name := flag.Name
	flags.VisitAll(func(other *pflag.Flag) {
		if flag.Hidden && !other.Hidden && other.Value == flag.Value {
			name = other.Name
		}
	})
	return name
}

// inheritFrom returns the loop.Options.Inherit for a command line: a resumed run keeps its flags, and the typed ones
// add to them. They come last, so each replaces an earlier value, or joins a list such as that of the checks.
func inheritFrom(root string, typed []string) func(earlier []string) (loop.Inheritance, error) {
	return func(earlier []string) (loop.Inheritance, error) {
		earlierFlags, err := settingFlags(earlier)
		if err != nil {
			return loop.Inheritance{}, err
		}
		typedFlags, err := settingFlags(typed)
		if err != nil {
			return loop.Inheritance{}, err
		}
		kept := slices.DeleteFunc(earlierFlags, func(flag string) bool { return replaces(typedFlags, flag) })
		args := slices.Concat(kept, typed)
		flags := newRunFlagSet()
		if err := flags.Parse(args); err != nil {
			return loop.Inheritance{}, err
		}
		settings, err := config.Load(root, flags)
		return loop.Inheritance{Settings: settings, Args: args, Kept: kept, Credentials: credentialsOf(&settings)}, err
	}
}

// replaces reports whether some flags leave nothing of an earlier one: they repeat it, or give its one value anew.
func replaces(flags []string, earlier string) bool {
	nameOf := func(flag string) string {
		name, _, _ := strings.Cut(strings.TrimPrefix(flag, "--"), "=")
		return name
	}
	name := nameOf(earlier)
	return slices.ContainsFunc(flags, func(flag string) bool {
		return flag == earlier || nameOf(flag) == name && !config.IsRepeatable(name)
	})
}
