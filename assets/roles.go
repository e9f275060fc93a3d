package assets

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"ralph/config/textfile"
)

// AgentDir is where a project keeps its agent files.
const AgentDir = ".github/agents"

var frontMatter = regexp.MustCompile(`(?s)\A\s*---\r?\n.*?\n---[ \t]*\r?\n`)

// Role is how an executor, a reviewer or a planner goes about its work: the text of the
// project's own agent file, or else the built-in one.
func Role(root, name string) (string, error) {
	file := name + ".agent.md"
	var own textfile.Text
	entries, _ := os.ReadDir(filepath.Join(root, AgentDir)) // most projects have no such folder
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), file) {
			var err error
			if own, err = textfile.Read(filepath.Join(root, AgentDir, entry.Name())); err != nil {
				return "", err
			}
		}
	}
	body := func(text string) string {
		return strings.TrimSpace(strings.ReplaceAll(frontMatter.ReplaceAllString(text, ""), "\r\n", "\n"))
	}
	return cmp.Or(body(own.Body), body(read("roles", file))), nil
}

// File is a file for `ralph init` to write.
type File struct{ Path, Text string }

// Agents are the roles and the PRD skill, as Copilot reads them from .github or from the user's Copilot folder.
func Agents() []File {
	var agents []File
	for _, name := range []string{"planner", "coordinator", "executor", "reviewer"} {
		agents = append(agents, File{"agents/" + name + ".agent.md", read("roles", name+".agent.md")})
	}
	return append(agents, File{"skills/prd/SKILL.md", read("roles", "prd.skill.md")})
}
