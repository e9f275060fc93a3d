package check

import (
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
)

// Manifest is what Ralph reads of a package.json.
type Manifest struct {
	PackageManager string
	Scripts        map[string]string
}

// ReadManifest leaves out npm's placeholder for a test script. It reads past a comment or a trailing comma,
// so that the check is found and npm names the fault. What is no JSON at all has no scripts.
func ReadManifest(text string) Manifest {
	data, err := hujson.Standardize([]byte(strings.TrimPrefix(text, "\uFEFF")))
	if err != nil {
		return Manifest{}
	}
	var manifest Manifest
	// Unmarshal skips a member of another type, and still reads the rest.
	_ = json.Unmarshal(data, &manifest)
	if strings.Contains(manifest.Scripts["test"], "no test specified") {
		delete(manifest.Scripts, "test")
	}
	return manifest
}

func (p project) nodeCommands() []string {
	manifest := ReadManifest(p.text("package.json"))
	manager := p.packageManager(manifest)
	var commands []string
	for _, script := range []string{"typecheck", "type-check", "lint", "build", "test"} {
		if manifest.Scripts[script] == "" {
			continue
		}
		// "bun test" is Bun's own test runner, and not the project's script.
		if script == "test" && manager != "bun" {
			commands = append(commands, manager+" test")
		} else {
			commands = append(commands, manager+" run "+script)
		}
	}
	return commands
}

// packageManager is the one that the manifest names, or else the one whose lock file is there.
func (p project) packageManager(manifest Manifest) string {
	for _, manager := range []string{"bun", "yarn", "pnpm"} {
		if strings.HasPrefix(manifest.PackageManager, manager+"@") {
			return manager
		}
		if manifest.PackageManager == "" && p.has(manager+".lock*", manager+"-lock.yaml") {
			return manager
		}
	}
	return "npm"
}
