package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"ralph/plan"
)

// readPiped returns standard input, or "" if that is a terminal or holds nothing.
func readPiped(ctx context.Context, streams Streams) (string, error) {
	if streams.InIsTerminal {
		return "", nil
	}
	type result struct {
		text string
		err  error
	}
	// A read cannot be cancelled, so it is left behind when the user interrupts.
	done := make(chan result, 1)
	go func() {
		text, err := plan.ReadText(streams.In)
		done <- result{text, err}
	}()
	select {
	case read := <-done:
		if strings.TrimSpace(read.text) == "" {
			return "", read.err
		}
		return read.text, read.err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

func readTextFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return plan.ReadText(file)
}

// checkTask refuses a --task that is empty, or a number, which other tools take as a time limit after -t.
func checkTask(text string) error {
	if _, err := strconv.ParseUint(text, 10, 64); err == nil {
		return fmt.Errorf("-t is --task, and %s is no task: for a time limit pass --timeout %[1]sm, or in a run --iteration-timeout %[1]ss", text)
	}
	if strings.TrimSpace(text) == "" {
		return errors.New("the task is empty: say what is to be done")
	}
	return nil
}

// askYesOrNo is false where nobody can answer.
func askYesOrNo(streams Streams, question string) bool {
	if !streams.InIsTerminal {
		return false
	}
	fmt.Fprint(streams.Err, question, " [y/N] ")
	answer, _ := bufio.NewReader(streams.In).ReadString('\n') // No answer is a no.
	return strings.HasPrefix(strings.ToLower(answer), "y")
}
