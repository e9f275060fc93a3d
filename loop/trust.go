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
	commands := append(settingsCommands(&o.Settings), listedCommands(o)...)
	// These come last, where trustExtraChecks puts them.
	if o.Settings.Origin("extraChecks").InRepo {
		for _, c := range o.Settings.ExtraChecks {
			commands = append(commands, describeExtraCheck(c.Command))
		}
	}
	return commands
}

func describeExtraCheck(command string) string { return event.Printable("extra check: " + command) }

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
		commands = append(commands, ifFromRepository(settings, key, what, command)...)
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

// ifFromRepository describes a setting's command if the repository has set it, and is empty otherwise.
func ifFromRepository(settings *config.Settings, key, what, command string) []string {
	if command == "" || !settings.Origin(key).InRepo {
		return nil
	}
	return []string{event.Printable(what + ": " + command)}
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
	commands := RepositoryCommands(o)
	if len(commands) == 0 || confirm == nil || o.Yes {
		return nil
	}
	if isTrusted(trustFile(o), commands) {
		return nil
	}
	question := "Run the commands in this repository's settings?"
	if len(listedCommands(o)) > 0 {
		question = "Run the commands that this repository or its plan names?"
	}
	if err := require(ctx, confirm, question, strings.Join(commands, "\n")); err != nil {
		return err
	}
	return trust(o, digestOf(commands))
}

// trustExtraChecks spares the user the question about commands that they have just saved themselves. It builds on
// the commands that they have agreed to and not on the file, which may have gained others since.
func trustExtraChecks(o Options, added []string) error {
	agreed := RepositoryCommands(o)
	withAdded := slices.Clone(agreed)
	for _, command := range added {
		withAdded = append(withAdded, describeExtraCheck(command))
	}
	// A run that is started again from the same screen still has the settings as they were.
	return trust(o, digestOf(agreed), digestOf(withAdded))
}

// trust replaces the lists of commands that are trusted.
func trust(o Options, digests ...string) error {
	return os.WriteFile(trustFile(o), []byte(strings.Join(digests, "\n")), 0o600)
}

func isTrusted(file string, commands []string) bool {
	trusted, _ := os.ReadFile(file) // without the file nothing is trusted
	return slices.Contains(strings.Fields(string(trusted)), digestOf(commands))
}

func trustFile(o Options) string { return Store(o.Repo).File("trusted") }

func digestOf(commands []string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(commands, "\n"))))
}
