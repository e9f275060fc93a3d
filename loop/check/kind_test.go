package check

import (
	"os"
	"path/filepath"
	"testing"

	"ralph/config"
)

func TestACheckRunsBesideOthersOnlyIfItIsKnownToOnlyRead(t *testing.T) {
	root := t.TempDir()
	const manifest = `{"scripts": {"typecheck": "tsc", "lint": "eslint . && prettier --check .", "lint:all": "eslint . && jest",
		"tidy": "eslint --fix .", "verify": "tsc --noEmit", "build": "tsc", "test": "./run"}}`
	if err := os.WriteFile(filepath.Join(root, "package.json"), []byte(manifest), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, checks := range map[Kind][]config.Check{
		Analysis: {
			{Command: "go vet ./..."}, {Command: "uv run mypy src"}, {Command: "npm run typecheck"}, {Command: "npm run lint"},
			{Command: "npm run verify"}, {Command: "./scripts/lint.sh"}, {Name: "lint", Command: "cd web && ./own-linter"},
		},
		Tests: {{Command: "go test ./..."}, {Command: "npm test"}, {Command: "npm run lint:all"}, {Command: "make test"}},
		Other: {
			{Command: "npm run build"}, {Command: "npm run tidy"}, {Command: "make && make lint"}, {Command: "./ci.sh"},
			{Command: "go vet ./...", Alone: true}, {Command: "splint"},
		},
	} {
		for _, c := range checks {
			if c.Name == "" {
				c.Name = c.Command
			}
			if got := Find(root, "", &config.Settings{Checks: []config.Check{c}})[0].Kind; got != want {
				t.Errorf("%+v is of kind %d, want %d", c, got, want)
			}
		}
	}
}
