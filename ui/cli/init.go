package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ralph/assets"
	"ralph/config"
	"ralph/config/textfile"
)

type initOptions struct{ github, local, force, agents, global, actions bool }

func newInitCommand(a *app) *cobra.Command {
	var o initOptions
	cmd := &cobra.Command{
		Use: "init", Short: "Write a settings file, agent files or a workflow", Args: cobra.NoArgs,
		Example: "  ralph init\n  ralph init --github\n  ralph init --agents\n  ralph init --actions",
		RunE:    func(*cobra.Command, []string) error { return o.run(a) },
	}
	fs := cmd.Flags()
	fs.BoolVar(&o.github, "github", false, "take tasks from GitHub issues")
	fs.BoolVar(&o.local, "local", false, "take tasks from a file")
	fs.BoolVar(&o.force, "force", false, "overwrite what is there")
	fs.BoolVar(&o.agents, "agents", false, "write the roles as Copilot agent files, and a PRD skill")
	fs.BoolVar(&o.global, "global", false, "with --agents: write them into your own Copilot folder")
	fs.BoolVar(&o.actions, "actions", false, "write a GitHub Actions workflow that works on issues")
	exclusive(cmd, []string{"github", "local"})
	return cmd
}

func (o initOptions) run(a *app) error {
	if o.global {
		return o.writeGlobalAgents(a)
	}
	p, err := a.openProject()
	if err != nil {
		return err
	}
	var files []assets.File
	if o.agents {
		files = assets.Agents()
	}
	if o.actions {
		files = append(files, assets.File{Path: "workflows/ralph.yml", Text: assets.Workflow()})
	}
	if err := o.writeFiles(a, p.repo.Abs(".github"), files); err != nil {
		return err
	}
	wantsSettings := len(files) == 0 || o.github || o.local
	if !wantsSettings {
		return nil
	}
	if err := o.writeSettings(a); err != nil {
		return err
	}
	return printFoundChecks(a)
}

func (o initOptions) writeGlobalAgents(a *app) error {
	if !o.agents || o.actions || o.github || o.local {
		return errors.New("--global goes with --agents alone: for settings of your own, use `ralph config set --global`")
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	dir := cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot"))
	return o.writeFiles(a, dir, assets.Agents())
}

func (o initOptions) writeFiles(a *app, dir string, files []assets.File) error {
	for _, file := range files {
		path := filepath.Join(dir, file.Path)
		if _, err := os.Lstat(path); err == nil && !o.force {
			fmt.Fprintln(a.host.Streams.Out, "Kept", a.shortPath(path), "(--force overwrites it)")
			continue
		}
		if err := (textfile.Text{Body: file.Text}).Write(path); err != nil {
			return err
		}
		fmt.Fprintln(a.host.Streams.Out, "Wrote", a.shortPath(path))
	}
	return nil
}

// writeSettings does not write the checks down, so that those of a project that grows are still found.
func (o initOptions) writeSettings(a *app) error {
	root := a.project.repo.Root
	existing := existingSettingsFile(root)
	if existing != "" && !o.force {
		return a.println("Kept " + a.shortPath(existing) + " (--force overwrites it, and `ralph config set` changes one setting)")
	}
	path := config.Path(root, false)
	if existing == path {
		if err := config.Reset(path, ""); err != nil {
			return err
		}
	}
	source := "local"
	if o.github {
		source = "github"
	}
	if err := config.Set(path, "planSource", source); err != nil {
		return err
	}
	return a.println("Wrote " + a.shortPath(path))
}

// existingSettingsFile is the strongest one that a repository has, or "".
func existingSettingsFile(root string) string {
	for _, file := range config.Paths(root, false) {
		if _, err := os.Lstat(file); !errors.Is(err, fs.ErrNotExist) {
			return file
		}
	}
	return ""
}

func printFoundChecks(a *app) error {
	settings, err := a.loadSettings(nil)
	if err != nil {
		return err
	}
	var lines []string
	for _, c := range a.project.findChecks(&settings).Checks {
		lines = append(lines, "Check: "+c.Describe())
	}
	if len(lines) == 0 {
		lines = append(lines, "No check was found: name one with `ralph config set checks '[\"make test\"]'`.")
	}
	lines = append(lines, "Next: run `ralph`.")
	return a.println(strings.Join(lines, "\n"))
}
