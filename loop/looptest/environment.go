package looptest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// developersOwn are the starts of the variables through which a developer's settings and credentials would reach a test.
var developersOwn = []string{"RALPH_", "GHCRALPH_", "COPILOT_", "GH_", "GITHUB_", "GIT_", "XDG_", "CI=", "NO_COLOR=", "VISUAL=", "EDITOR="}

// Environment makes a folder the home of a user who has only told git their name, and returns that user's environment.
func Environment(home, cache string) ([]string, error) {
	const gitConfig = "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n"
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc(developersOwn, func(start string) bool { return strings.HasPrefix(entry, start) })
	})
	env = append(env, "HOME="+home, "USERPROFILE="+home, "XDG_CACHE_HOME="+cache, "LOCALAPPDATA="+cache, "GIT_CONFIG_NOSYSTEM=1", "RALPH_NOTIFY=false")
	if err := os.MkdirAll(home, 0o755); err != nil {
		return nil, err
	}
	return env, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o644)
}

// Main is the TestMain of tests that run Ralph in their own process. It gives the whole process such an environment.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "ralph-test-")
	if err == nil {
		err = becomeUser(dir)
	}
	code := 1
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir) // the system clears its temporary folder in time
	os.Exit(code)
}

func becomeUser(dir string) error {
	env, err := Environment(filepath.Join(dir, "home"), filepath.Join(dir, "cache"))
	if err != nil {
		return err
	}
	os.Clearenv()
	for _, entry := range env {
		// Windows has entries without a name, for the current folder of each drive.
		if name, value, _ := strings.Cut(entry, "="); name != "" {
			if err := os.Setenv(name, value); err != nil {
				return err
			}
		}
	}
	return nil
}
