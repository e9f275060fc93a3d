package guard

import (
	"os"
	"path/filepath"
	"regexp"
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
	name, args := posix(strings.TrimSuffix(strings.ToLower(filepath.Base(words[0])), ".exe"), words[1:])
	files := operands(args)
	last := files[max(len(files)-1, 0):]
	switch name {
	case "sudo", "env", "command", "exec", "nohup", "nice", "timeout", "xargs", "setsid":
		start := slices.IndexFunc(args, func(arg string) bool {
			return arg != "" && strings.IndexAny(arg, "-0123456789{") != 0 && !strings.Contains(arg, "=")
		})
		if start >= 0 {
			return s.run(args[start:])
		}
	case "sh", "bash", "zsh", "dash":
		if len(files) > 0 && slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && strings.HasSuffix(arg, "c") }) {
			return s.script(files[0])
		}
	case "pwsh", "powershell":
		if i := slices.IndexFunc(args, func(arg string) bool { return arg == "-c" || strings.EqualFold(arg, "-Command") }); i >= 0 {
			return s.script(fromPowerShell(strings.Join(args[i+1:], " ")))
		}
	case "eval":
		return s.script(strings.Join(args, " "))
	case "cd", "pushd", "popd":
		s.cd(append(files, unknown)[0])
	case "rm", "unlink", "shred":
		return s.Delete(s.paths(files...)...)
	case "mv":
		return s.moves(args)
	case "cp", "ln", "install":
		if !hasAny(args, "-t") && len(files) > 1 {
			return s.copies(files[:len(files)-1], last[0])
		}
	case "tee", "touch":
		return s.writes(files...)
	case "mkdir":
		return s.writes(slices.DeleteFunc(s.paths(files...), exists)...)
	case "truncate":
		return s.writes(last...)
	case "sed":
		if slices.ContainsFunc(args, inPlace.MatchString) && !hasAny(args, "-f") {
			// A script such as /x/d reads like a path, but sed edits only files that are there.
			return s.writes(slices.DeleteFunc(s.paths(files...), func(path string) bool { return !exists(path) })...)
		}
	case "git":
		inner := *s
		return inner.git(args)
	}
	return nil
}

var inPlace = regexp.MustCompile(`^-[Enrsz]*i|^--in-place`)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// copies judges where each file would land, since the folder itself may be one that all can write to.
func (s *shell) copies(from []string, to string) *Refusal {
	targets := s.paths(to)
	if len(targets) > 0 && isDir(targets[0]) {
		targets = nil
		for _, file := range from {
			targets = append(targets, to+"/"+filepath.Base(file))
		}
	}
	return s.writes(targets...)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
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
