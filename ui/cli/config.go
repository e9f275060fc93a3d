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

// configOptions are shared by the subcommands of `ralph config`, each of which is a method.
type configOptions struct {
	app    *app
	global bool
}

func newConfigCommand(a *app) *cobra.Command {
	o := &configOptions{app: a}
	keys := cobra.FixedCompletions(config.Keys(), cobra.ShellCompDirectiveNoFileComp)
	cmd := &cobra.Command{
		Use: "config", Short: "Show and change settings", Args: cobra.NoArgs, RunE: o.list,
		Example: "  ralph config list\n  ralph config set maxIterations 5\n  ralph config set --global defaultModel gpt-5",
	}
	cmd.PersistentFlags().BoolVar(&o.global, "global", false, "your own settings, for every repository")
	cmd.AddCommand(&cobra.Command{
		Use: "list", Short: "List every setting, and where its value came from", Example: "  ralph config list", Args: cobra.NoArgs,
		RunE: o.list,
	}, &cobra.Command{
		Use: "get KEY", Short: "Print one setting", Example: "  ralph config get maxTokens", Args: cobra.ExactArgs(1), ValidArgsFunction: keys,
		RunE: o.get,
	}, &cobra.Command{
		Use: "set KEY VALUE", Short: "Change one setting", Example: "  ralph config set checks '[\"make test\"]'", Args: cobra.ExactArgs(2), ValidArgsFunction: keys,
		RunE: o.set,
	}, &cobra.Command{
		Use: "reset [KEY]", Short: "Remove one setting from the file, or all", Example: "  ralph config reset maxTokens", Args: cobra.MaximumNArgs(1), ValidArgsFunction: keys,
		RunE: o.reset,
	}, &cobra.Command{
		Use: "path", Short: "Print the settings file's path", Example: "  ralph config path --global", Args: cobra.NoArgs,
		RunE: o.path,
	})
	return cmd
}

func (o *configOptions) load() (config.Settings, error) {
	if o.global {
		return config.Load("", nil)
	}
	return config.Load(o.app.rootOrNone(), nil)
}

// file is the settings file that a change goes to.
func (o *configOptions) file() (string, error) {
	path := config.Path(o.app.rootOrNone(), o.global)
	if path == "" {
		return "", fmt.Errorf("%w; or pass --global", gitops.ErrNoRepository)
	}
	return path, nil
}

func (o *configOptions) list(*cobra.Command, []string) error {
	settings, err := o.load()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(o.app.host.Streams.Out, 0, 0, 2, ' ', 0)
	for _, entry := range settings.List() {
		row := fmt.Sprintf("%s\t%s\t%s", entry.Key, o.app.shortPath(entry.Origin.String()), entry.Value)
		fmt.Fprintln(table, event.Printable(row))
	}
	return table.Flush()
}

func (o *configOptions) get(_ *cobra.Command, args []string) error {
	settings, err := o.load()
	if err != nil {
		return err
	}
	value, err := settings.Get(args[0])
	if err != nil {
		return err
	}
	return o.app.println(value)
}

func (o *configOptions) set(_ *cobra.Command, args []string) error {
	path, err := o.file()
	if err != nil {
		return err
	}
	if config.IsPersonal(args[0]) && !o.global {
		return fmt.Errorf("a repository's settings cannot set %s: add --global", args[0])
	}
	if err := config.Set(path, args[0], args[1]); err != nil {
		return err
	}
	return o.app.println("Set " + args[0] + " in " + o.app.shortPath(path))
}

func (o *configOptions) reset(_ *cobra.Command, args []string) error {
	path, err := o.file()
	if err != nil {
		return err
	}
	var key string
	if len(args) > 0 {
		key = args[0]
	}
	if err := config.Reset(path, key); err != nil {
		return err
	}
	return o.app.println("Reset " + cmp.Or(key, "every setting") + " in " + o.app.shortPath(path))
}

func (o *configOptions) path(*cobra.Command, []string) error {
	path, err := o.file()
	if err != nil {
		return err
	}
	return o.app.println(path)
}
