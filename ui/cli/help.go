package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"
)

// flagTopics order the many flags of a run in its help. One that is not listed comes last.
var flagTopics = []struct{ heading, names string }{
	{"What to run", "file task specs format context no-sdd run base redo forget-flags dry-run"},
	{"How to work", "detach pause-between-tasks parallel no-look-ahead in-place setup share fail-fast branch no-commit sandbox allow-delete"},
	{"Checks and review", "check skip-check no-review require-proof"},
	{"Limits", "iterations unlimited max-tokens max-run-tokens max-credits timeout iteration-timeout stall-timeout check-timeout answer-timeout"},
	{"Agents and models", "agent agent-review model model-plan model-review model-escalation model-fallback reasoning-effort"},
	{"GitHub", "github issue repo label milestone assignee pr"},
}

// Cobra keeps its template functions in one map for the whole process.
func init() { cobra.AddTemplateFunc("flagsByTopic", flagsByTopic) }

func flagsByTopic(flags *pflag.FlagSet) string {
	var text string
	var shown []string
	section := func(heading string, names []string) {
		set := &pflag.FlagSet{}
		for _, name := range names {
			set.AddFlag(flags.Lookup(name))
		}
		text += heading + ":\n" + set.FlagUsages() + "\n"
		shown = append(shown, names...)
	}
	for _, topic := range flagTopics {
		section(topic.heading, strings.Fields(topic.names))
	}
	var others []string
	flags.VisitAll(func(f *pflag.Flag) {
		if !slices.Contains(shown, f.Name) {
			others = append(others, f.Name)
		}
	})
	section("Other flags", others)
	return strings.TrimSpace(text)
}

// addGroup adds commands, which the help lists under a heading.
func addGroup(root *cobra.Command, heading string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: heading, Title: heading + ":"})
	for _, cmd := range commands {
		cmd.GroupID = heading
	}
	root.AddCommand(commands...)
}

// completeHelp adds cobra's own commands, with the examples that they lack, and has the flags of a run shown by topic.
func completeHelp(root *cobra.Command) {
	const flat = "Flags:\n{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}"
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), flat, `{{if .Flags.Lookup "parallel"}}{{flagsByTopic .LocalFlags}}{{else}}`+flat+"{{end}}", 1))
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion":
			cmd.Example = "  source <(ralph completion bash)"
		case "help":
			cmd.Example = "  ralph help run"
			cmd.PreRunE = func(_ *cobra.Command, args []string) error {
				found, rest, _ := root.Find(args) // The root takes any argument, so this does not fail.
				if len(rest) > 0 && found.HasSubCommands() {
					return noSuchCommand(found, rest[0])
				}
				return nil
			}
		}
	}
}

func newManCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "man DIR", Short: "Write the manual pages into a folder", Example: "  ralph man ~/.local/share/man/man1", Args: cobra.ExactArgs(1), Hidden: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := a.host.resolve(args[0])
			if err := os.MkdirAll(dir, 0o755); err != nil {
				return err
			}
			return doc.GenManTree(cmd.Root(), &doc.GenManHeader{Title: "RALPH", Section: "1", Source: "Ralph " + buildVersion()}, dir)
		},
	}
}
