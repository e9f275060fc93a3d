package guard

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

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

// Command judges a command line. What cannot be read is let through, and judged by the tree afterwards.
func (g *Guard) Command(line string) *Refusal {
	if runtime.GOOS == "windows" {
		line = fromPowerShell(line)
	}
	return (&shell{Guard: g, dir: g.Work.Root, vars: os.Environ()}).script(line)
}

// fromPowerShell makes its paths and variables read as a POSIX shell's. Its commands are known by name.
func fromPowerShell(line string) string {
	return strings.NewReplacer(`\`, "/", "$env:", "$", "$null", "/dev/null").Replace(line)
}

func (s shell) script(line string) *Refusal {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	return s.walk(file)
}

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
				s.set(n.Name.Value, strings.Join(s.words(n.Value), " "))
			}
		case *syntax.Redirect:
			if slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob}, n.Op) {
				refusal = s.writes(s.words(n.Word)...)
			}
		case *syntax.CallExpr:
			refusal = s.run(s.words(n.Args...))
		}
		return true
	})
	return refusal
}

func (s *shell) set(name, value string) { s.vars = append(slices.Clip(s.vars), name+"="+value) }

func (s *shell) words(words ...*syntax.Word) (fields []string) {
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
		if !filepath.IsAbs(word) && !strings.HasPrefix(word, "/") {
			word = s.dir + string(filepath.Separator) + word
		}
		if !strings.Contains(word, unknown) {
			paths = append(paths, filepath.Clean(word))
		}
	}
	return paths
}

func (s *shell) writes(words ...string) *Refusal {
	for _, path := range s.paths(words...) {
		if r := s.Write(path); r != nil {
			return r
		}
	}
	return nil
}

func (s *shell) cd(word string) {
	dir := s.paths(word)
	if s.dir = unknown; len(dir) == 1 && word != "-" {
		s.dir = dir[0]
	}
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

func (s *shell) run(words []string) *Refusal {
	if len(words) == 0 {
		return nil
	}
	args := words[1:]
	files := operands(args)
	last := files[max(len(files)-1, 0):]
	switch name := strings.TrimSuffix(strings.ToLower(filepath.Base(words[0])), ".exe"); name {
	case "sudo", "env", "command", "exec", "nohup", "nice", "timeout", "xargs", "setsid":
		start := slices.IndexFunc(args, func(arg string) bool {
			return arg != "" && !strings.Contains("-0123456789{", arg[:1]) && !strings.Contains(arg, "=")
		})
		if start >= 0 {
			return s.run(args[start:])
		}
	case "sh", "bash", "zsh", "dash":
		if len(files) > 0 && slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && strings.HasSuffix(arg, "c") }) {
			return s.script(files[0])
		}
	case "eval":
		return s.script(strings.Join(args, " "))
	case "cd", "pushd", "popd", "set-location":
		s.cd(append(files, unknown)[0])
	case "rm", "unlink", "shred", "remove-item", "ri", "del", "erase", "rd":
		return s.Delete(s.paths(files...)...)
	case "mv", "move-item", "move":
		return s.moves(args)
	case "cp", "ln", "install", "copy-item", "copy":
		if !hasAny(args, "-t") && len(files) > 1 {
			return s.copies(files[:len(files)-1], last)
		}
	case "tee", "touch", "mkdir", "new-item":
		return s.writes(files...)
	case "truncate":
		return s.writes(last...)
	case "set-content", "add-content", "out-file":
		return s.writes(files[:min(len(files), 1)]...)
	case "sed":
		if len(files) > 1 && slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-i") }) {
			return s.writes(last...)
		}
	case "git":
		inner := *s
		return inner.git(args)
	}
	return nil
}

// copies judges where each file would land, since the folder itself may be one that all can write to.
func (s *shell) copies(from, to []string) *Refusal {
	for _, target := range s.paths(to...) {
		if info, err := os.Stat(target); err == nil && info.IsDir() {
			target = filepath.Join(target, filepath.Base(from[0]))
		}
		return s.writes(target)
	}
	return nil
}

func (s *shell) moves(args []string) *Refusal {
	files := operands(args)
	if len(files) < 2 || hasAny(args, "-t") {
		return nil
	}
	for _, to := range s.paths(files[len(files)-1]) {
		for _, from := range s.paths(files[:len(files)-1]...) {
			if r := s.move(from, to); r != nil {
				return r
			}
		}
	}
	return nil
}
