package check

import (
	"regexp"
	"strings"
)

// This file has the Python tools that a project may configure beside its tests.

var (
	ruffFiles = []string{"ruff.toml", ".ruff.toml", "pyproject.toml"}
	mypyFiles = []string{"mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"}
	toxFiles  = []string{"tox.ini", "tox.toml", "pyproject.toml"}

	// mypySection gives the lines of mypy's main section.
	mypySection = regexp.MustCompile(`(?m)^\[(?:tool\.)?mypy\].*((?:\n(?:[^\[\n].*)?)*)`)
	mypyTargets = regexp.MustCompile(`(?m)^(files|packages|modules)\s*=`)
	toxSettings = regexp.MustCompile(`(?m)^\[(testenv|tool\.tox|env_run_base)\b`)
)

// pythonTool is the command for a tool: through the project's manager if that has locked it, and else by its name.
func (p project) pythonTool(tool string) string {
	for _, manager := range []string{"uv", "poetry"} {
		if p.lockOwner().mentions("\nname = \""+tool+`"`, manager+".lock") {
			return manager + " run " + tool
		}
	}
	return tool
}

func ruffCommands(p project) []string {
	if !p.has("ruff.toml", ".ruff.toml") && !p.mentions("[tool.ruff", "pyproject.toml") {
		return nil
	}
	// A project may have set "fix", with which ruff rewrites its sources.
	return []string{p.pythonTool("ruff") + " check --no-fix"}
}

func mypyCommands(p project) []string {
	for _, file := range mypyFiles {
		section := mypySection.FindString(p.text(file))
		switch {
		case section == "":
		case mypyTargets.MatchString(section):
			return []string{p.pythonTool("mypy")}
		case p.has("src"):
			return []string{p.pythonTool("mypy") + " src"}
		default:
			return []string{p.pythonTool("mypy") + " ."}
		}
	}
	return nil
}

func toxCommands(p project) []string {
	settings := p.text(toxFiles...)
	runsTheUsualTests := strings.Contains(settings, "pytest") || strings.Contains(settings, "unittest")
	if !toxSettings.MatchString(settings) || runsTheUsualTests && len(pythonCommands(p)) > 0 {
		return nil
	}
	// Without -e, tox runs each Python that the project supports, and environments that may format or publish.
	return []string{p.pythonTool("tox") + " -e py"}
}
