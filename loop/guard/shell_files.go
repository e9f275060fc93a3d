package guard

import (
	"path/filepath"
	"regexp"
	"slices"
)

// judgeFileCommand judges the programs that write, move or delete the files that they are given.
func (s *shell) judgeFileCommand(name string, args []string) *Refusal {
	files := operands(args)
	if len(files) == 0 {
		return nil
	}
	last := len(files) - 1
	switch name {
	case "rm", "unlink", "shred":
		return s.Delete(s.paths(files...)...)
	case "mv":
		return s.judgeMove(args)
	case "cp", "ln", "install":
		if !hasAny(args, "-t") && len(files) > 1 {
			return s.judgeCopy(files[:last], files[last])
		}
	case "tee", "touch":
		return s.judgeWrites(files...)
	case "mkdir":
		return s.judgeWrites(slices.DeleteFunc(s.paths(files...), exists)...)
	case "truncate":
		return s.judgeWrites(files[last])
	case "sed":
		if slices.ContainsFunc(args, sedInPlace.MatchString) && !hasAny(args, "-f") {
			// A script such as /x/d reads like a path, but sed edits only files that are there.
			existing := slices.DeleteFunc(s.paths(files...), func(path string) bool { return !exists(path) })
			return s.judgeWrites(existing...)
		}
	}
	return nil
}

var sedInPlace = regexp.MustCompile(`^-[Enrsz]*i|^--in-place`)

func (s *shell) judgeWrites(words ...string) *Refusal {
	for _, path := range s.paths(words...) {
		if refusal := s.Write(path); refusal != nil {
			return refusal
		}
	}
	return nil
}

// judgeCopy judges where each file would land, since the folder itself may be one that all can write to.
func (s *shell) judgeCopy(from []string, to string) *Refusal {
	targets := s.paths(to)
	if len(targets) > 0 && isDir(targets[0]) {
		targets = nil
		for _, file := range from {
			targets = append(targets, to+"/"+filepath.Base(file))
		}
	}
	return s.judgeWrites(targets...)
}

func (s *shell) judgeMove(args []string) *Refusal {
	files := operands(args)
	if len(files) < 2 || hasAny(args, "-t") {
		return nil
	}
	for _, to := range s.paths(files[len(files)-1]) {
		for _, from := range s.paths(files[:len(files)-1]...) {
			if refusal := s.move(from, to); refusal != nil {
				return refusal
			}
		}
	}
	return nil
}
