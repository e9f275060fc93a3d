package ui

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/editor"
	"github.com/gen2brain/beeep"
)

// notifier rings the bell and, if asked, tells the desktop.
func notifier(terminal io.Writer) func(text string, desktop bool) {
	return func(text string, desktop bool) {
		fmt.Fprint(terminal, "\a")
		if desktop {
			_ = beeep.Notify("Ralph", text, "") // without a desktop, the bell has to do
		}
	}
}

// errand is work that has the terminal to itself while the screen steps aside.
type errand struct {
	work     func(*errand) error
	in       io.Reader
	out, err io.Writer
}

func (e *errand) Run() error            { return e.work(e) }
func (e *errand) SetStdin(r io.Reader)  { e.in = r }
func (e *errand) SetStdout(w io.Writer) { e.out = w }
func (e *errand) SetStderr(w io.Writer) { e.err = w }

func stepAside(work func(*errand) error, back func(error)) tea.Cmd {
	return tea.Exec(&errand{work: work}, func(err error) tea.Msg {
		return result(func() tea.Cmd {
			back(err)
			return tea.EnableMouseCellMotion // Bubble Tea restores all but this
		})
	})
}

func (e *errand) run(cmd *exec.Cmd, dir string) error {
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, e.in, e.out, e.err
	return cmd.Run()
}

func (e *errand) edit(dir, path string) error {
	cmd, err := editor.Command("Ralph", path)
	if err == nil {
		err = e.run(cmd, dir)
	}
	if err != nil {
		return fmt.Errorf("the editor failed, so check $EDITOR: %w", err)
	}
	return nil
}

// editText has the user edit a text that is in no file yet.
func (e *errand) editText(pattern string, text []byte) ([]byte, error) {
	file, err := os.CreateTemp("", pattern)
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(text)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	if err := e.edit("", file.Name()); err != nil {
		return nil, err
	}
	return os.ReadFile(file.Name())
}

func (e *errand) shell(dir string) error {
	program := cmp.Or(os.Getenv("SHELL"), "/bin/sh")
	if runtime.GOOS == "windows" {
		program = cmp.Or(os.Getenv("COMSPEC"), "cmd.exe")
	}
	fmt.Fprintln(e.out, "Type exit to go back to Ralph.")
	err := e.run(exec.Command(program), dir)
	// A shell exits with the status of its last command, which is no fault of the shell.
	if _, ran := errors.AsType[*exec.ExitError](err); ran || err == nil {
		return nil
	}
	return fmt.Errorf("the shell did not start, so check $SHELL: %w", err)
}
