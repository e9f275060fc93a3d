package check

import (
	"encoding/json"
	"strings"
)

func composerCommands(p project) []string {
	scripts := composerRecipes(p)
	for _, script := range []string{"test", "tests"} {
		if _, has := scripts[script]; has {
			return []string{"composer " + script}
		}
	}
	switch {
	case p.has("tests/Pest.php"):
		return []string{"php vendor/bin/pest"}
	case p.has("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"):
		return []string{"php vendor/bin/phpunit"}
	}
	return nil
}

func composerRecipes(p project) recipes { return readComposerScripts(p.text("composer.json")) }

// readComposerScripts reads the scripts, each of which is a line or a list of lines.
func readComposerScripts(text string) recipes {
	var manifest struct{ Scripts map[string]json.RawMessage }
	readJSON(text, &manifest)
	known := recipes{}
	for name, script := range manifest.Scripts {
		lines := []string{""}
		if json.Unmarshal(script, &lines[0]) != nil && json.Unmarshal(script, &lines) != nil {
			continue
		}
		for i, line := range lines {
			lines[i] = composerShellLine(line)
		}
		known[name] = recipe{lines: lines}
	}
	return known
}

// composerShellLine spells out a line that starts with @, which calls PHP, Composer or another script.
func composerShellLine(line string) string {
	call, isCall := strings.CutPrefix(line, "@")
	if !isCall || strings.HasPrefix(call, "php ") || strings.HasPrefix(call, "composer ") {
		return call
	}
	return "composer " + call
}
