package cli

import (
	"cmp"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop/event"
)

func (a *app) configCommand() *cobra.Command {
	var global bool
	// onFile runs with the settings file that a change goes to.
	onFile := func(do func(path string, args []string) error) func(*cobra.Command, []string) error {
		return func(_ *cobra.Command, args []string) error {
			path := config.Path(a.rootOrNone(), global)
			if path == "" {
				return fmt.Errorf("%w; or pass --global", gitops.ErrNoRepository)
			}
			return do(path, args)
		}
	}
	onSettings := func(do func(s config.Settings, args []string) error) func(*cobra.Command, []string) error {
		return func(_ *cobra.Command, args []string) error {
			root := ""
			if !global {
				root = a.rootOrNone()
			}
			s, err := config.Load(root, nil)
			if err != nil {
				return err
			}
			return do(s, args)
		}
	}
	say := func(text string, err error) error {
		if err == nil {
			_, err = fmt.Fprintln(a.Out, event.Printable(text))
		}
		return err
	}
	keys := cobra.FixedCompletions(config.Keys(), cobra.ShellCompDirectiveNoFileComp)
	cmd := &cobra.Command{
		Use: "config", Short: "Show and change settings", Args: cobra.NoArgs, RunE: onSettings(a.listSettings),
		Example: "  ralph config list\n  ralph config set maxIterations 5\n  ralph config set --global defaultModel gpt-5",
	}
	cmd.PersistentFlags().BoolVar(&global, "global", false, "your own settings, for every repository")
	cmd.AddCommand(&cobra.Command{
		Use: "list", Short: "List every setting, and where its value came from", Example: "  ralph config list", Args: cobra.NoArgs,
		RunE: onSettings(a.listSettings),
	}, &cobra.Command{
		Use: "get KEY", Short: "Print one setting", Example: "  ralph config get maxTokens", Args: cobra.ExactArgs(1), ValidArgsFunction: keys,
		RunE: onSettings(func(s config.Settings, args []string) error { return say(s.Get(args[0])) }),
	}, &cobra.Command{
		Use: "set KEY VALUE", Short: "Change one setting", Example: "  ralph config set checks '[\"make test\"]'", Args: cobra.ExactArgs(2), ValidArgsFunction: keys,
		RunE: onFile(func(path string, args []string) error {
			return say("Set "+args[0]+" in "+a.short(path), config.Set(path, args[0], args[1]))
		}),
	}, &cobra.Command{
		Use: "reset [KEY]", Short: "Remove one setting from the file, or all", Example: "  ralph config reset maxTokens", Args: cobra.MaximumNArgs(1), ValidArgsFunction: keys,
		RunE: onFile(func(path string, args []string) error {
			key := cmp.Or(args...)
			return say("Reset "+cmp.Or(key, "every setting")+" in "+a.short(path), config.Reset(path, key))
		}),
	}, &cobra.Command{
		Use: "path", Short: "Print the settings file's path", Example: "  ralph config path --global", Args: cobra.NoArgs,
		RunE: onFile(func(path string, _ []string) error { return say(path, nil) }),
	})
	return cmd
}

func (a *app) listSettings(s config.Settings, _ []string) error {
	table := tabwriter.NewWriter(a.Out, 0, 0, 2, ' ', 0)
	for _, entry := range s.List() {
		fmt.Fprintln(table, event.Printable(fmt.Sprintf("%s\t%s\t%s", entry.Key, a.short(entry.Origin.String()), entry.Value)))
	}
	return table.Flush()
}
