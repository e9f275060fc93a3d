package assets

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ralph/config/textfile"
)

// AgentDir is where a project keeps its agent files.
const AgentDir = ".github/agents"

var frontMatter = regexp.MustCompile(`(?s)\A\s*---\r?\n.*?\n---[ \t]*\r?\n`)

// Role is how an executor or a planner goes about its work: the text of the project's own agent file, or else the built-in one.
func Role(root, name string) (string, error) {
	builtIn, own, err := readRole(root, name)
	return cmp.Or(own, builtIn), err
}

// ReviewerRole is the built-in rules of a review, and after them what the project's own agent file adds.
// That file may be about another kind of review, so it never takes their place.
func ReviewerRole(root string) (string, error) {
	builtIn, own, err := readRole(root, "reviewer")
	// `ralph init` starts the project's file as a copy, whose rules need not be said twice.
	var added strings.Builder
	for line := range strings.Lines(own) {
		if rule := strings.TrimSpace(line); rule == "" || !slices.Contains(strings.Split(builtIn, "\n"), rule) {
			added.WriteString(line)
		}
	}
	if strings.TrimSpace(added.String()) == "" {
		return builtIn, err
	}
	return builtIn + "\n\n" + addedRules(strings.TrimSpace(added.String())), err
}

var addedRules = NewPrompt[string]("added-rules")

func readRole(root, name string) (builtIn, own string, err error) {
	file := name + ".agent.md"
	own, err = readProjectAgent(root, file)
	return withoutFrontMatter(read("roles", file)), withoutFrontMatter(own), err
}

// readProjectAgent returns the project's agent file of a name in any letter case, or "" if it has none.
func readProjectAgent(root, file string) (string, error) {
	dir := filepath.Join(root, AgentDir)
	// Most projects have no such folder.
	entries, _ := os.ReadDir(dir)
	for _, entry := range slices.Backward(entries) {
		if strings.EqualFold(entry.Name(), file) {
			text, err := textfile.Read(filepath.Join(dir, entry.Name()))
			return text.Body, err
		}
	}
	return "", nil
}

func withoutFrontMatter(text string) string {
	body := frontMatter.ReplaceAllString(text, "")
	return strings.TrimSpace(strings.ReplaceAll(body, "\r\n", "\n"))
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
