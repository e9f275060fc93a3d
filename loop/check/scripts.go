package check

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"ralph/config"
	"ralph/loop/proc"
)

// ScriptDir holds a project's own checks, in any language.
const ScriptDir = ".ralph/scripts"

// Scripts returns a check for each file in ScriptDir that can be run.
func Scripts(root string) []Check {
	// Most projects have no such folder.
	entries, _ := os.ReadDir(filepath.Join(root, ScriptDir))
	var checks []Check
	for _, entry := range entries {
		file := entry.Name()
		// Such names are for what the scripts share, and for an editor's own files.
		if strings.HasPrefix(file, ".") || strings.HasPrefix(file, "_") {
			continue
		}
		command := scriptCommand(root, filepath.Join(ScriptDir, file))
		if command == "" {
			continue
		}
		name := strings.TrimSuffix(file, filepath.Ext(file))
		checks = append(checks, Check{Check: config.Check{Name: name, Command: command}, Script: true})
	}
	return checks
}

// scriptCommand returns the command that runs a file, or "" if there is none.
func scriptCommand(root, file string) string {
	text, err := os.ReadFile(filepath.Join(root, file))
	if err != nil {
		return ""
	}
	ext := strings.ToLower(filepath.Ext(file))
	_, err = exec.LookPath(filepath.Join(root, file))
	isExecutable := err == nil
	if isExecutable && (ext == "" || bytes.HasPrefix(text, []byte("#!"))) {
		return proc.Quote(file)
	}
	if runner := scriptRunner(ext); runner != "" {
		return runner + " " + proc.Quote(file)
	}
	return ""
}

// scriptRunner returns the program for a file's extension, or "" if this system has none.
func scriptRunner(ext string) string {
	switch ext {
	case ".sh", ".bash":
		return "bash"
	case ".py":
		return pythonProgram()
	case ".js", ".mjs", ".cjs":
		return "node"
	case ".go":
		return "go run"
	case ".ps1":
		return "pwsh -NoProfile -File"
	case ".cs":
		return "dotnet run"
	case ".cmd", ".bat":
		if runtime.GOOS == "windows" {
			return "call"
		}
	}
	return ""
}
