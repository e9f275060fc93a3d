package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"ralph/loop/looptest"
)

const projectRoot = "../.."

func (w *world) page(name string) string {
	data, err := os.ReadFile(name)
	w.Must(err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	// The links in such a block are an example's own.
	markdownBlock = regexp.MustCompile("(?s)```markdown\n.*?```")
	commandSpan   = regexp.MustCompile("`(ralph [^`:]*)`")
	link          = regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
)

// calls lists the arguments of each ralph command in a script.
func calls(script string) (found [][]string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 1 && call.Args[0].Lit() == "ralph" {
			args, _ := expand.Fields(nil, call.Args[1:]...)
			found = append(found, args)
		}
	}
	return found
}

// With --help a command's name and flags are read, and nothing is done.
func TestEveryCommandAndLinkInTheManualAndTheHelpExists(t *testing.T) {
	w := newWorld(t, nil)
	pages, err := filepath.Glob(projectRoot + "/docs/*.md")
	w.Must(err)
	var commands [][]string
	for _, name := range append(pages, projectRoot+"/README.md") {
		text := w.page(name)
		for _, m := range link.FindAllStringSubmatch(markdownBlock.ReplaceAllString(text, ""), -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(name), m[1]))
			w.Must(err)
		}
		if filepath.Base(name) == "migration.md" {
			continue // it quotes other tools
		}
		for _, m := range slices.Concat(shellBlock.FindAllStringSubmatch(text, -1), commandSpan.FindAllStringSubmatch(text, -1)) {
			commands = append(commands, calls(m[1])...)
		}
	}
	names := w.commandNames()
	for _, name := range names {
		_, examples, ok := strings.Cut(w.Ralph(0, name, "--help"), "Examples:\n")
		looptest.Equal(t, ok, true)
		examples, _, _ = strings.Cut(examples, "\n\n")
		commands = append(commands, calls(examples)...)
	}
	looptest.Equal(t, len(commands) > 50, true)
	slices.SortFunc(commands, slices.Compare)
	for _, args := range slices.CompactFunc(commands, slices.Equal) {
		if !slices.Contains(names, args[0]) && strings.Trim(args[0], "0123456789N") != "" && args[0][0] != '-' {
			t.Errorf("there is no command `ralph %s`", args[0])
		}
		// A flag that is named without its value takes the first.
		w.Ralph(0, append(args, "--help", "--help")...)
	}
}
