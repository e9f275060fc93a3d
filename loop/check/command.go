package check

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// simpleCommands are those of the check's command line.
func (c Check) simpleCommands() [][]string {
	commands, _ := SimpleCommands(c.Command) // The shell will say what is wrong with it when it runs.
	return commands
}

// SimpleCommands gives the words of each simple command in a command line, with "" for one that is not plain text.
func SimpleCommands(line string) ([][]string, error) {
	script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, err
	}
	var commands [][]string
	for node := range syntax.Preorder(script) {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 {
			continue
		}
		var words []string
		for _, word := range call.Args {
			words = append(words, word.Lit())
		}
		commands = append(commands, words)
	}
	return commands, nil
}

// shellBuiltIns are the words that the system's shell needs no program for.
func shellBuiltIns() []string {
	if runtime.GOOS == "windows" {
		return strings.Fields("call cd chdir cls copy del dir echo erase exit for if md mkdir mklink move popd pushd rd rem ren rename rmdir set setlocal start type ver")
	}
	return strings.Fields(". : [ cd command echo eval exec exit export false printf read set source test trap true type ulimit umask unset")
}

// Missing names the program that the check starts with, if that is not installed.
func (c Check) Missing(root string) string {
	commands := c.simpleCommands()
	if len(commands) == 0 || c.findsItsOwnPrograms(root) {
		return ""
	}
	program := commands[0][0]
	isExpanded := program == "" || strings.ContainsAny(program, "~%@*")
	if isExpanded || slices.Contains(shellBuiltIns(), strings.ToLower(program)) {
		return ""
	}
	if !isInstalled(program, filepath.Join(root, c.Dir)) {
		return program
	}
	return missingPytest(commands[0])
}

// findsItsOwnPrograms says that Ralph's PATH does not tell whether the check can run.
func (c Check) findsItsOwnPrograms(root string) bool {
	return c.virtualEnv(root) != "" || strings.Contains(c.Command, "PATH=") || strings.Contains(c.Command, "||")
}

// isInstalled reports whether a shell that runs in dir would find the program.
func isInstalled(program, dir string) bool {
	_, err := exec.LookPath(program)
	if filepath.IsAbs(program) {
		return err == nil
	}
	local := filepath.Join(dir, program)
	if runtime.GOOS == "windows" && err != nil {
		// cmd.exe looks in its own folder too, and adds the extension.
		_, err = exec.LookPath(local)
	} else if strings.Contains(program, "/") {
		_, err = os.Stat(local)
	}
	return err == nil
}

var (
	interpreter = regexp.MustCompile(`^(sh|bash|zsh|pwsh|python3?|node|ruby|perl)$`)
	// A test grows with the code, so it is judged as a test and not frozen as a script.
	testModule  = regexp.MustCompile(`[._](test|spec)\.([cm]?[jt]s|py|rb)$|(^|/)test_[^/]*\.py$`)
	checkScript = regexp.MustCompile(`(?i)(^|/)\.?ci/|(check|verify|lint|validate)[^/]*$|(^|[/_.-])(ci|gate)([_.-][^/]*)?$|test[^/]*\.(sh|bash|ps1)$`)
)

// Files lists the project's own check scripts that the command runs, from the root.
func (c Check) Files() []string {
	var files []string
	for _, words := range c.simpleCommands() {
		file := fileRunBy(words)
		if filepath.IsLocal(file) && checkScript.MatchString(file) && !testModule.MatchString(file) {
			files = append(files, path.Join(c.Dir, file))
		}
	}
	return files
}

// fileRunBy returns the file in "bash ci.sh" or "./ci.sh", and "" for a program from the PATH.
func fileRunBy(words []string) string {
	if len(words) > 1 && interpreter.MatchString(words[0]) {
		return words[1]
	}
	if strings.Contains(words[0], "/") {
		return words[0]
	}
	return ""
}
