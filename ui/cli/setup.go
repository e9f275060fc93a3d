package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"ralph/assets"
	"ralph/config"
	"ralph/config/textfile"
	"ralph/loop/check"
	"ralph/loop/event"
)

type initFlags struct{ github, local, force, agents, global, actions bool }

func (a *app) initCommand() *cobra.Command {
	var f initFlags
	cmd := &cobra.Command{
		Use: "init", Short: "Write a settings file, agent files or a workflow", Args: cobra.NoArgs,
		Example: "  ralph init\n  ralph init --github\n  ralph init --agents\n  ralph init --actions",
		RunE:    func(*cobra.Command, []string) error { return a.initialise(f) },
	}
	fs := cmd.Flags()
	fs.BoolVar(&f.github, "github", false, "take tasks from GitHub issues")
	fs.BoolVar(&f.local, "local", false, "take tasks from a file")
	fs.BoolVar(&f.force, "force", false, "overwrite what is there")
	fs.BoolVar(&f.agents, "agents", false, "write the roles as Copilot agent files, and a PRD skill")
	fs.BoolVar(&f.global, "global", false, "with --agents: write them into your own Copilot folder")
	fs.BoolVar(&f.actions, "actions", false, "write a GitHub Actions workflow that works on issues")
	exclusive(cmd, []string{"github", "local"})
	return cmd
}

func (a *app) initialise(f initFlags) error {
	if f.global && (!f.agents || f.actions || f.github || f.local) {
		return errors.New("--global goes with --agents alone: for settings of your own, use `ralph config set --global`")
	} else if f.global {
		home, err := os.UserHomeDir()
		if err != nil {
			return err
		}
		return a.writeFiles(cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot")), assets.Agents(), f.force)
	}
	if err := a.enter(); err != nil {
		return err
	}
	var files []assets.File
	if f.agents {
		files = assets.Agents()
	}
	if f.actions {
		files = append(files, assets.File{Path: "workflows/ralph.yml", Text: assets.Workflow()})
	}
	if err := a.writeFiles(a.repo.Abs(".github"), files, f.force); err != nil || len(files) > 0 && !f.github && !f.local {
		return err
	}
	return a.writeSettings(f)
}

func (a *app) writeFiles(dir string, files []assets.File, force bool) error {
	for _, file := range files {
		path := filepath.Join(dir, file.Path)
		if _, err := os.Lstat(path); err == nil && !force {
			fmt.Fprintln(a.Out, "Kept", a.short(path), "(--force overwrites it)")
			continue
		}
		if err := (textfile.Text{Body: file.Text}).Write(path); err != nil {
			return err
		}
		fmt.Fprintln(a.Out, "Wrote", a.short(path))
	}
	return nil
}

// short names a file from the repository's root, if it lies there.
func (a *app) short(path string) string {
	if a.repo != nil {
		if rel, ok := a.repo.Rel(path); ok {
			return rel
		}
	}
	return path
}

// writeSettings does not write the checks down, so that those of a project that grows are still found.
func (a *app) writeSettings(f initFlags) error {
	path, source := config.Path(a.repo.Root, false), "local"
	if f.github {
		source = "github"
	}
	var existing string
	for _, file := range config.Paths(a.repo.Root, false) {
		if _, err := os.Lstat(file); !errors.Is(err, fs.ErrNotExist) {
			existing = cmp.Or(existing, file)
		}
	}
	if existing == path && f.force {
		if err := config.Reset(path, ""); err != nil {
			return err
		}
	}
	if existing != "" && !f.force {
		fmt.Fprintln(a.Out, "Kept", a.short(existing), "(--force overwrites it, and `ralph config set` changes one setting)")
	} else if err := config.Set(path, "planSource", source); err != nil {
		return err
	} else {
		fmt.Fprintln(a.Out, "Wrote", a.short(path))
	}
	settings, err := a.settings(nil)
	if err != nil {
		return err
	}
	checks := check.Find(a.repo.Root, a.dir, &settings)
	for _, c := range checks {
		fmt.Fprintln(a.Out, "Check:", event.Printable(c.Command))
	}
	if len(checks) == 0 {
		fmt.Fprintln(a.Out, "No check was found: name one with `ralph config set checks '[\"make test\"]'`.")
	}
	_, err = fmt.Fprintln(a.Out, "Next: run `ralph`.")
	return err
}
