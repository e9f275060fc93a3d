package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Cobra's own words for a wrong command line, such as "accepts 1 arg(s)", name no next step. These do.

func seeHelp(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w: see `%s --help`", err, cmd.CommandPath())
}

func explainFlag(cmd *cobra.Command, err error) error {
	if wrong, ok := errors.AsType[*pflag.InvalidValueError](err); ok && strings.HasPrefix(wrong.GetFlag().Value.Type(), "int") {
		err = fmt.Errorf("--%s takes a number, not %q", wrong.GetFlag().Name, wrong.GetValue())
	}
	return seeHelp(cmd, err)
}

// explainArguments rewords what a command and those under it say to the wrong number of arguments.
func explainArguments(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() {
		explainArguments(sub)
	}
	accepts := cmd.Args
	if accepts == nil {
		return
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		_, wanted, _ := strings.Cut(cmd.Use, " ")
		switch {
		case accepts(cmd, args) == nil:
			return nil
		case wanted != "":
			example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
			return fmt.Errorf("`%s` takes %s, as in `%s`", cmd.CommandPath(), wanted, example)
		case cmd.HasSubCommands():
			return noSuchCommand(cmd, args[0])
		}
		return seeHelp(cmd, fmt.Errorf("`%s` takes only flags, not %q", cmd.CommandPath(), args[0]))
	}
}

func noSuchCommand(parent *cobra.Command, name string) error {
	err := fmt.Errorf("there is no command %q", name)
	if similar := nearest(parent, name); similar != "" {
		return fmt.Errorf("%w: did you mean `%s %s`?", err, parent.CommandPath(), similar)
	}
	return seeHelp(parent, err)
}

// nearest is the command that was probably meant, or "". Cobra lists its suggestions by name, not by distance.
func nearest(parent *cobra.Command, name string) string {
	for _, distance := range []int{1, 2} {
		parent.SuggestionsMinimumDistance = distance
		if similar := parent.SuggestionsFor(name); len(similar) > 0 {
			return similar[0]
		}
	}
	return ""
}

// exclusive lets a command take one flag at most of each group.
func exclusive(cmd *cobra.Command, groups ...[]string) {
	for _, group := range groups {
		cmd.MarkFlagsMutuallyExclusive(group...) // This keeps the others out of the completions.
	}
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		for _, group := range groups {
			given := slices.DeleteFunc(slices.Clone(group), func(name string) bool { return !cmd.Flags().Changed(name) })
			if len(given) > 1 {
				return fmt.Errorf("--%s do not go together: pass one of them", strings.Join(given, " and --"))
			}
		}
		return nil
	}
}

// iterationCap reads the one argument that a run takes.
func iterationCap(cmd *cobra.Command, args []string, host Host) (int, error) {
	if len(args) == 0 {
		return 0, nil
	}
	n, err := strconv.Atoi(args[0])
	_, statErr := os.Stat(host.resolve(args[0]))
	switch {
	case err == nil && n > 0 && len(args) == 1:
		return n, nil
	case err == nil && len(args) == 1:
		return 0, errors.New("the number of iterations has to be 1 or more")
	case statErr == nil && len(args) == 1:
		return 0, fmt.Errorf("a plan is named with --file: did you mean `ralph run --file %s`?", args[0])
	case args[0] == "version":
		return 0, errors.New("there is no command \"version\": did you mean `ralph --version`?")
	case nearest(cmd, args[0]) != "":
		return 0, noSuchCommand(cmd, args[0])
	}
	return 0, fmt.Errorf("%q is not a command or a number of iterations: name a plan with --file, a task with --task, or see `ralph --help`", strings.Join(args, " "))
}
