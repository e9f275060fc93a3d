package loop

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"ralph/config"
	"ralph/loop/event"
)

// RepositoryCommands lists what the repository's settings, its workflows and the plan would have Ralph run. Others may have written them all.
func RepositoryCommands(o Options) []string {
	return append(settingsCommands(&o.Settings), listedCommands(o)...)
}

// listedCommands has even those that repeat a detected check, since they run as soon as they no longer do.
func listedCommands(o Options) []string {
	if len(o.Settings.Checks) > 0 {
		return nil
	}
	var commands []string
	for _, listed := range o.listed {
		origin := "check from " + cmp.Or(listed.Workflow, "the plan")
		if dir := path.Clean(listed.Dir); dir != "." {
			origin += ", in " + dir
		}
		commands = append(commands, event.Printable(origin+": "+listed.Command))
	}
	return commands
}

func settingsCommands(settings *config.Settings) []string {
	var commands []string
	add := func(key, what, command string) {
		if command != "" && settings.Origin(key).InRepo {
			commands = append(commands, event.Printable(what+": "+command))
		}
	}
	for _, c := range settings.Checks {
		add("checks", "check", c.Command)
	}
	for _, name := range slices.Sorted(maps.Keys(settings.MCPServers)) {
		add("mcpServers", "MCP server "+name, describeServer(settings.MCPServers[name]))
	}
	add("setup", "setup", settings.Setup)
	for _, entry := range settings.List() {
		if name, isHook := strings.CutPrefix(entry.Key, "hooks."); isHook {
			add(entry.Key, "hook "+name, entry.Value)
		}
	}
	return commands
}

func describeServer(server config.MCPServer) string {
	words := append([]string{server.URL + server.Command}, server.Args...)
	// A variable can change what a command does as much as an argument can, but its value may be a secret.
	for _, variable := range slices.Sorted(maps.Keys(server.Env)) {
		words = append(words, fmt.Sprintf("(with %s, digest %.4x)", variable, sha256.Sum256([]byte(server.Env[variable]))))
	}
	return strings.Join(words, " ")
}

// confirmRepositoryCommands shows those commands before their first run, and again when they have changed.
func confirmRepositoryCommands(ctx context.Context, o Options, confirm Confirm) error {
	commands := strings.Join(RepositoryCommands(o), "\n")
	if commands == "" || confirm == nil || o.Yes {
		return nil
	}
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(commands)))
	file := Store(o.Repo).File("trusted")
	trusted, _ := os.ReadFile(file) // without the file nothing is trusted
	if string(trusted) == digest {
		return nil
	}
	question := "Run the commands in this repository's settings?"
	if len(listedCommands(o)) > 0 {
		question = "Run the commands that this repository or its plan names?"
	}
	if err := require(ctx, confirm, question, commands); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(digest), 0o600)
}
