package gitops

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// CloneTemplate is what an agent's git directory gets of the user's repository: their settings, hooks,
// ignore rules and a copy of their refs. It is safe for concurrent use.
type CloneTemplate struct {
	commonDir string
	files     map[string]string
}

// notInherited are the settings that would tie a clone to the user's folders, or give it somewhere to push to.
var notInherited = regexp.MustCompile(`^(remote|branch|url|credential|http|submodule|include|includeif|extensions|safe|worktree)\.` +
	`|^core\.(bare|worktree|repositoryformatversion)$|^lfs\.(storage|url|pushurl)$|^push\.`)

// cloneSettings come after the user's. The last one rewrites every address that is pushed to, even one that a script spells out.
var cloneSettings = append([]string{"core.repositoryformatversion=0", "core.bare=false", "gc.auto=0", "maintenance.auto=false",
	"url.only-ralph-pushes://.pushInsteadOf="}, plainIndex...)

// NewCloneTemplate reads a repository as it is now.
func NewCloneTemplate(repo *Repo) (*CloneTemplate, error) {
	// All levels are read, since one that is included only for this folder, such as an identity, would not apply in the clone's.
	listed, err := repo.git("config", "--list", "--null")
	if err != nil {
		return nil, fmt.Errorf("read git's settings: %w", err)
	}
	var config strings.Builder
	for _, entry := range splitNUL(listed) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		if !notInherited.MatchString(key) {
			config.WriteString(configEntry(key, value))
		}
	}
	for _, setting := range cloneSettings {
		key, value, _ := strings.Cut(setting, "=")
		config.WriteString(configEntry(key, value))
	}
	// Builds ask for the latest tag, and linters for what has changed since main.
	refs, err := repo.do(context.Background(), call{args: []string{"for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes"}})
	if err != nil {
		return nil, fmt.Errorf("list the refs: %w", err)
	}
	files := map[string]string{"config": config.String(), "packed-refs": refs, "objects/info/alternates": filepath.Join(repo.CommonDir, "objects") + "\n"}
	for _, name := range []string{"shallow", "info/exclude", "info/attributes"} {
		if text, err := os.ReadFile(filepath.Join(repo.CommonDir, filepath.FromSlash(name))); err == nil {
			files[name] = string(text)
		}
	}
	return &CloneTemplate{commonDir: repo.CommonDir, files: files}, nil
}

var configEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// configEntry writes one setting as a section of a configuration file. A key is SECTION.NAME or SECTION.SUBSECTION.NAME.
func configEntry(key, value string) string {
	lastDot := strings.LastIndexByte(key, '.')
	section, subsection, hasSubsection := strings.Cut(key[:lastDot], ".")
	if hasSubsection {
		section += ` "` + configEscapes.Replace(subsection) + `"`
	}
	return fmt.Sprintf("[%s]\n\t%s = \"%s\"\n", section, key[lastDot+1:], configEscapes.Replace(value))
}

func (t *CloneTemplate) writeTo(gitDir string) error {
	if err := writeFiles(gitDir, t.files); err != nil {
		return err
	}
	return copyHooks(filepath.Join(t.commonDir, "hooks"), filepath.Join(gitDir, "hooks"))
}

// copyHooks copies a folder of hooks, with the content of those that are links.
func copyHooks(from, to string) error {
	entries, _ := os.ReadDir(from) // A repository need not have the folder.
	if err := os.MkdirAll(to, 0o755); err != nil {
		return err
	}
	for _, entry := range entries {
		source := filepath.Join(from, entry.Name())
		info, err := os.Stat(source)
		if err != nil || strings.HasSuffix(source, ".sample") {
			continue // Git runs neither a link that leads nowhere nor a sample.
		}
		if err := copyHook(source, filepath.Join(to, entry.Name()), info); err != nil {
			return err
		}
	}
	return nil
}

func copyHook(from, to string, info os.FileInfo) error {
	if info.IsDir() {
		return copyHooks(from, to)
	}
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, text, info.Mode().Perm())
}
