package guard

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ralph/loop/phrase"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// unknown stands for a word that only running the command would tell.
const unknown = "\x00"

// shell follows a command line far enough to know which folder and variables each command has.
type shell struct {
	*Guard
	dir  string // unknown after a cd that cannot be followed
	vars []string
}

// Command judges a command line. One that cannot be read is refused, since nothing is known of what it would do.
func (g *Guard) Command(line string) *Refusal {
	if runtime.GOOS == "windows" {
		return g.topShell().powerShell(line)
	}
	return g.topShell().script(line)
}

func (g *Guard) topShell() shell { return shell{Guard: g, dir: g.Work.Root, vars: os.Environ()} }

func unreadable(cause error) *Refusal {
	return refuse("This command line cannot be read, and so is not run: " + phrase.Sentence(cause.Error()) + " Mend it, or split it into simpler commands.")
}

// script judges a line in a copy of the shell, so that its folder and variables do not outlast it.
func (s shell) script(line string) *Refusal {
	file, err := syntax.NewParser().Parse(strings.NewReader(strings.ReplaceAll(line, unknown, unknownWord)), "")
	if err != nil {
		return unreadable(err)
	}
	return s.walk(file)
}

// powerShell is script for a line of PowerShell.
func (s shell) powerShell(line string) *Refusal {
	posix, err := fromPowerShell(strings.ReplaceAll(line, unknown, unknownWord))
	if err != nil {
		return unreadable(err)
	}
	return s.script(posix)
}

// walk judges the commands and redirections below a node in order, and stops at the first refusal.
func (s *shell) walk(root syntax.Node) (refusal *Refusal) {
	syntax.Walk(root, func(node syntax.Node) bool {
		if refusal != nil {
			return false
		}
		switch n := node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst:
			if node != root {
				inner := *s
				refusal = inner.walk(n)
				return false
			}
		case *syntax.WordIter:
			s.set(n.Name.Value, unknown)
		case *syntax.Assign:
			if n.Name != nil && n.Value != nil {
				s.set(n.Name.Value, strings.Join(s.expand(n.Value), " "))
			}
		case *syntax.Redirect:
			if slices.Contains(writingRedirects, n.Op) {
				refusal = s.judgeWrites(s.expand(n.Word)...)
			}
		case *syntax.CallExpr:
			refusal = s.judgeCall(s.expand(n.Args...))
		}
		return true
	})
	return refusal
}

var writingRedirects = []syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob}

func (s *shell) set(name, value string) { s.vars = append(slices.Clip(s.vars), name+"="+value) }

// expand resolves quotes, variables and globs as the shell would. It runs no command.
func (s *shell) expand(words ...*syntax.Word) (fields []string) {
	config := &expand.Config{Env: expand.ListEnviron(append(slices.Clip(s.vars), "PWD="+s.dir)...), ReadDir2: os.ReadDir, NoUnset: true}
	for _, word := range words {
		expanded, err := expand.Fields(config, word)
		if err != nil {
			expanded = []string{unknown}
		}
		fields = append(fields, expanded...)
	}
	return fields
}

// paths makes words absolute, and drops those that cannot be known.
func (s *shell) paths(words ...string) (paths []string) {
	for _, word := range words {
		if word == "" {
			continue
		}
		if !filepath.IsAbs(word) && !strings.HasPrefix(word, "/") {
			word = s.dir + string(filepath.Separator) + word
		}
		if !strings.Contains(word, unknown) {
			paths = append(paths, filepath.Clean(word))
		}
	}
	return paths
}

func (s *shell) cd(word string) {
	dirs := s.paths(word)
	if len(dirs) != 1 || word == "-" {
		s.dir = unknown
		return
	}
	s.dir = dirs[0]
}

// operands are the arguments that are not options.
func operands(args []string) []string {
	end := slices.Index(args, "--")
	if end < 0 {
		end = len(args)
	}
	before := slices.DeleteFunc(slices.Clone(args[:end]), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	return append(before, args[min(end+1, len(args)):]...)
}

func hasAny(args []string, options ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(options, arg) })
}

// judgeCall judges one simple command: a program and its arguments.
func (s *shell) judgeCall(words []string) *Refusal {
	if len(words) == 0 {
		return nil
	}
	program := strings.TrimSuffix(strings.ToLower(filepath.Base(words[0])), ".exe")
	name, args := asPOSIXCommand(program, words[1:])
	switch name {
	case "sudo", "env", "command", "exec", "nohup", "nice", "timeout", "xargs", "setsid":
		return s.judgeCall(wrappedCommand(args))
	case "sh", "bash", "zsh", "dash":
		return s.script(shellScript(args))
	case "pwsh", "powershell":
		return s.powerShell(after(args, "-c", "-command"))
	case "cmd":
		// Its quotes, its backslashes and what joins its commands are PowerShell's too.
		return s.powerShell(after(args, "/c", "/k"))
	case "invoke-expression", "iex":
		return s.powerShell(strings.Join(operands(args), " "))
	case "start-process":
		return s.powerShell(strings.ReplaceAll(strings.Join(operands(args), " "), ",", " "))
	case "eval":
		return s.script(strings.Join(args, " "))
	case "cd", "pushd", "popd":
		s.cd(cmp.Or(firstOperand(args), unknown))
		return nil
	case "bd":
		return s.judgeBeads()
	case "git":
		inner := *s // The folder that `git -C` names does not outlast the command.
		return inner.git(args)
	}
	return s.judgeFileCommand(name, args)
}

// wrappedCommand skips the options, numbers and assignments of a program such as env or timeout.
func wrappedCommand(args []string) []string {
	for i, arg := range args {
		if arg != "" && strings.IndexAny(arg, "-0123456789{") != 0 && !strings.Contains(arg, "=") {
			return args[i:]
		}
	}
	return nil
}

// shellScript is the text that a shell is given with -c, or "".
func shellScript(args []string) string {
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") && strings.HasSuffix(arg, "c") {
			return firstOperand(args)
		}
	}
	return ""
}

// after is the text that follows one of some options, in any letter case, or "".
func after(args []string, options ...string) string {
	for i, arg := range args {
		if slices.Contains(options, strings.ToLower(arg)) {
			return strings.Join(args[i+1:], " ")
		}
	}
	return ""
}
