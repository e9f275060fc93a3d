package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"ralph/config"
	"ralph/loop/event"
)

// app is what every command has: its host, its command line, and the project once that is opened.
type app struct {
	host    Host
	args    []string
	project *project
	// namedRun is the branch of the run that --run has named, or "".
	namedRun string
}

// openProject finds the repository that the user is in.
func (a *app) openProject() (*project, error) {
	if a.project != nil {
		return a.project, nil
	}
	opened, err := findProject(a.host.Dir)
	if err != nil {
		return nil, err
	}
	a.project = opened
	return opened, nil
}

func (a *app) close() {
	if a.project != nil {
		a.project.repo.Close()
	}
}

// rootOrNone is the repository's root, or "" outside one.
func (a *app) rootOrNone() string {
	p, err := a.openProject()
	if err != nil {
		return ""
	}
	return p.repo.Root
}

// loadSettings opens the project, and reads the settings that are in force there. The flags may be nil.
func (a *app) loadSettings(flags *pflag.FlagSet) (config.Settings, error) {
	p, err := a.openProject()
	if err != nil {
		return config.Settings{}, err
	}
	return config.Load(p.repo.Root, flags)
}

// shortPath names a file from the repository's root, if it lies there.
func (a *app) shortPath(path string) string {
	if a.project == nil {
		return path
	}
	if rel, ok := a.project.repo.Rel(path); ok {
		return rel
	}
	return path
}

// print writes a command's result, without anything that would act on a terminal.
func (a *app) print(text string) error {
	_, err := fmt.Fprint(a.host.Streams.Out, event.Printable(text))
	return err
}

func (a *app) println(text string) error { return a.print(text + "\n") }

func printJSON[T any](out io.Writer, value T) error { return json.NewEncoder(out).Encode(value) }
