package ui

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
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

func (c console) editFile(dir, path string, options ...editor.Option) error {
	cmd, err := editor.Command("Ralph", path, options...)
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

// editCopy has the user edit a copy of a file from a line on, and hands a text that they have changed to take.
// The copy has the file's name, so that the editor knows its language. It stays if the user's changes are only there.
func (c console) editCopy(name, text string, line int, take func(edited string) error) error {
	dir, err := os.MkdirTemp("", "ralph-edit-")
	if err != nil {
		return fmt.Errorf("making a file to edit: %w", err)
	}
	copied := filepath.Join(dir, path.Base(name))
	if err := os.WriteFile(copied, []byte(text), 0o600); err != nil {
		return errors.Join(fmt.Errorf("writing the file to edit: %w", err), os.RemoveAll(dir))
	}
	err = c.editFile("", copied, editor.LineNumber(line))
	edited, readErr := os.ReadFile(copied)
	if readErr != nil || string(edited) == text {
		return errors.Join(err, readErr, os.RemoveAll(dir))
	}
	if err == nil {
		err = take(string(edited))
	}
	if err != nil {
		return fmt.Errorf("%w; your edit is in %s", err, copied)
	}
	_ = os.RemoveAll(dir) // The edit is taken, so a copy that stays only takes up room.
	return nil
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
