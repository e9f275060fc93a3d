package cli_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"ralph/loop/looptest"
)

// commandNames are those that the help lists.
func (w *world) commandNames() (names []string) {
	_, list, _ := strings.Cut(w.Ralph(0, "help"), "\nStart:")
	list, _, _ = strings.Cut(list, "\nWhat to run:")
	for _, match := range regexp.MustCompile(`(?m)^  (\S+)`).FindAllStringSubmatch(list, -1) {
		names = append(names, match[1])
	}
	return names
}

func TestEveryCommandHasAnExampleAndAManualPage(t *testing.T) {
	w := newWorld(t, nil)
	w.Ralph(0, "man", "man")
	commands := w.commandNames()
	looptest.Equal(t, len(commands) > 10, true)
	for _, command := range commands {
		w.Has(w.Ralph(0, command, "--help"), "Examples:")
		if _, err := os.Stat(w.Path("man/ralph-" + command + ".1")); command != "help" {
			w.Must(err)
		}
	}
}

func TestHelpShowsTheFlagsOfARunByTopic(t *testing.T) {
	w := newWorld(t, nil)
	help := w.Ralph(0, "run", "--help")
	w.Has(help, "What to run:\n  -f, --file PLAN", "Limits:\n  -n, --iterations N", "Other flags:", "--plain")
	looptest.Equal(t, strings.Count(help, "--dry-run"), 1)
	w.Has(w.Ralph(0, "plan", "--help"), "Flags:", "the format to write")
}

func TestAWrongCommandLineSaysWhatToType(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	for line, want := range map[string]string{
		"run PLAN.md":           "`ralph run --file PLAN.md`",
		"resume":                "did you mean `ralph run`?",
		"version":               "`ralph --version`",
		"help statsu":           "did you mean `ralph status`?",
		"config lst":            "did you mean `ralph config list`?",
		"config get":            "takes KEY, as in `ralph config get maxTokens`",
		"rollback 2":            "takes only flags, not \"2\": see `ralph rollback --help`",
		"run --issue x":         `--issue takes a number, not "x"`,
		"run --task a --file b": "--task and --file do not go together",
		"rollback --all --undo": "--all and --undo do not go together",
	} {
		w.Has(w.Ralph(2, strings.Fields(line)...), want)
	}
}
