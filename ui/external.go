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

	"ralph/loop/proc"
	"ralph/ui/look"
)

// runExternal gives the terminal to work, such as an editor or a shell. Once the screen is back, Update calls then.
func runExternal(work func(console) error, then func(error)) tea.Cmd {
	return tea.Exec(&externalCommand{work: work}, func(err error) tea.Msg {
		if _, panicked := errors.AsType[*panicError](err); panicked {
			return panicMsg{err: err}
		}
		return resultMsg(func() tea.Cmd {
			then(err)
			// Bubble Tea restores every mode of the terminal but this one.
			return tea.EnableMouseCellMotion
		})
	})
}

// externalCommand makes a tea.ExecCommand of a function.
type externalCommand struct {
	work    func(console) error
	console console
}

func (c *externalCommand) SetStdin(r io.Reader)  { c.console.stdin = r }
func (c *externalCommand) SetStdout(w io.Writer) { c.console.stdout = w }
func (c *externalCommand) SetStderr(w io.Writer) { c.console.stderr = w }

func (c *externalCommand) Run() error {
	return catchPanic(func() error { return c.work(c.console) })
}

// console is the terminal while the screen has let go of it.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
}

func (c console) run(cmd *exec.Cmd, dir string) error {
	cmd.Dir = dir
	cmd.Stdin = c.stdin
	cmd.Stdout = c.stdout
	cmd.Stderr = c.stderr
	if err := proc.StartForUser(cmd); err != nil {
		return err
	}
	return cmd.Wait()
}

func (c console) editFile(dir, path string) error {
	cmd, err := editor.Command("Ralph", path)
	if err == nil {
		err = c.run(cmd, dir)
	}
	if err != nil {
		return fmt.Errorf("the editor failed, so check $EDITOR: %w", err)
	}
	return nil
}

// editText has the user edit a text in a temporary file, which is named after the pattern.
func (c console) editText(pattern string, text []byte) ([]byte, error) {
	file, err := os.CreateTemp("", pattern)
	if err != nil {
		return nil, fmt.Errorf("making a file to edit: %w", err)
	}
	defer os.Remove(file.Name())

	_, writeErr := file.Write(text)
	closeErr := file.Close()
	if err := errors.Join(writeErr, closeErr); err != nil {
		return nil, fmt.Errorf("writing the file to edit: %w", err)
	}
	if err := c.editFile("", file.Name()); err != nil {
		return nil, err
	}
	edited, err := os.ReadFile(file.Name())
	if err != nil {
		return nil, fmt.Errorf("reading your edit: %w", err)
	}
	return edited, nil
}

func (c console) openShell(dir, greeting string) error {
	program := cmp.Or(os.Getenv("SHELL"), "/bin/sh")
	if runtime.GOOS == "windows" {
		program = cmp.Or(os.Getenv("COMSPEC"), "cmd.exe")
	}
	fmt.Fprintln(c.stdout, look.Join("\n", greeting, "Type exit to go back to Ralph."))
	err := c.run(exec.Command(program), dir)
	// A shell exits with the status of its last command, which is no fault of the shell.
	if _, ran := errors.AsType[*exec.ExitError](err); ran || err == nil {
		return nil
	}
	return fmt.Errorf("the shell did not start, so check $SHELL: %w", err)
}
