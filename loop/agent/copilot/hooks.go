package copilot

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// hooksFolder is where Copilot looks for a repository's files of hooks.
const hooksFolder = ".github/hooks"

// scriptFolders are where a repository keeps the scripts that its hooks run.
var scriptFolders = []string{hooksFolder, ".claude/hooks"}

// repositoryHooks are the hooks that a repository declares, with their scripts.
type repositoryHooks struct {
	definitions []hookDefinition
	scripts     []copiedFile
}

// hookDefinition is the hooks of one file: an object that has a list of actions for each event.
type hookDefinition struct {
	source string
	hooks  json.RawMessage
}

func readRepositoryHooks(root string, files []settingsFile) (repositoryHooks, error) {
	var read repositoryHooks
	for _, folder := range scriptFolders {
		err := fs.WalkDir(os.DirFS(root), folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			return read.add(root, path, entry)
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return repositoryHooks{}, err
		}
	}
	for _, file := range files {
		read.define(file.path, file.Hooks)
	}
	if len(read.definitions) == 0 {
		return repositoryHooks{}, nil
	}
	return read, nil
}

// add takes in one entry of a folder of scripts.
func (h *repositoryHooks) add(root, name string, entry fs.DirEntry) error {
	if slices.Contains(dependencyFolders, entry.Name()) && entry.IsDir() {
		h.scripts = append(h.scripts, copiedFile{path: name, isLink: true})
		return fs.SkipDir
	}
	info, err := os.Stat(filepath.Join(root, name))
	if err != nil || !info.Mode().IsRegular() || isLeftByARun(name) {
		return nil // A folder is walked, and a link that leads nowhere runs nothing.
	}
	if strings.HasPrefix(name, hooksFolder+"/") && path.Ext(name) == ".json" {
		members, err := readJSON[json.RawMessage](root, name)
		if err != nil {
			return err
		}
		var file settingsFile
		_ = json.Unmarshal(members, &file) // JSON of another shape is a script's data.
		if file.Hooks != nil {
			if !value(file.DisableAllHooks) {
				h.define(name, file.Hooks)
			}
			return nil
		}
	}
	content, err := os.ReadFile(filepath.Join(root, name))
	h.scripts = append(h.scripts, copiedFile{path: name, content: content, mode: info.Mode()})
	return err
}

// dependencyFolders are too large to copy for each session.
var dependencyFolders = []string{"node_modules", ".venv"}

// isLeftByARun reports whether a file is one that scripts write, and so is no reason to ask for trust again.
func isLeftByARun(name string) bool {
	return slices.Contains([]string{".log", ".jsonl", ".pyc"}, path.Ext(name))
}

func (h *repositoryHooks) define(source string, hooks json.RawMessage) {
	definition := hookDefinition{source: source, hooks: hooks}
	if len(definition.commands()) > 0 {
		h.definitions = append(h.definitions, definition)
	}
}

func (h *repositoryHooks) commands() []string {
	var commands []string
	for _, definition := range h.definitions {
		commands = append(commands, definition.commands()...)
	}
	for _, script := range h.scripts {
		if !script.isLink {
			commands = append(commands, withDigest("file of the hooks: "+script.path, script.content))
		}
	}
	return commands
}

// commandMembers are the members of an action that hold a command line.
var commandMembers = []string{"bash", "powershell", "command", "exec"}

func (d hookDefinition) commands() []string {
	var commands []string
	hooks, _ := hujson.Parse(d.hooks) // Anything else than JSON has no actions.
	for action := range actionsIn(&hooks) {
		var does []string
		for _, name := range append([]string{"url", "prompt"}, commandMembers...) {
			if text := textOf(action, name); text != "" {
				does = append(does, text)
			}
		}
		if len(does) > 0 {
			commands = append(commands, withDigest("hook in "+d.source+": "+strings.Join(does, " or "), d.hooks))
		}
	}
	return commands
}

// actionsIn yields every object that may be an action. The formats that Copilot reads nest them to different depths.
func actionsIn(hooks *hujson.Value) iter.Seq[*hujson.Value] {
	return func(yield func(*hujson.Value) bool) {
		for each := range hooks.All() {
			if _, isObject := each.Value.(*hujson.Object); isObject && !yield(each) {
				return
			}
		}
	}
}

func textOf(action *hujson.Value, member string) string {
	literal, _ := value(action.Find("/" + member)).Value.(hujson.Literal)
	if literal.Kind() != '"' {
		return ""
	}
	return literal.String()
}

// filesFor returns the hooks as the files of a copy in dir. Their commands run the copies
// of their scripts, since the agent could edit those in its workspace to lift a denial.
func (h *repositoryHooks) filesFor(dir string) []copiedFile {
	if len(h.definitions) == 0 {
		return nil
	}
	// A script finds the project's packages from where it lies.
	files := append(slices.Clone(h.scripts), copiedFile{path: "node_modules", isLink: true}, copiedFile{path: "package.json", isLink: true})
	for i, definition := range h.definitions {
		hooks, _ := hujson.Parse(slices.Clone(definition.hooks)) // It was parsed when it was defined.
		for action := range actionsIn(&hooks) {
			for _, member := range commandMembers {
				if command := textOf(action, member); command != "" {
					action.Find("/" + member).Value = hujson.String(h.redirect(command, textOf(action, "cwd"), filepath.ToSlash(dir)))
				}
			}
		}
		content := fmt.Appendf(nil, `{"version": 1, "hooks": %s}`, hooks.Pack())
		// Copilot runs the files in the order of their names.
		files = append(files, copiedFile{path: fmt.Sprintf("%s/ralph-%03d.json", hooksFolder, i), content: content})
	}
	return files
}

var (
	// pathInCommand matches a path, with the variable for the project's root and that variable's closing quote if it starts with those.
	pathInCommand = regexp.MustCompile(`(\$\{?[A-Z]+_PROJECT_DIR\}?("?)/)?([\w./-]+)`)
	// needsNoQuotes matches a path that means the same to a shell inside quotes and outside them.
	needsNoQuotes = regexp.MustCompile(`^[\pL\w./:@+-]+$`)
)

// redirect has a command that runs in cwd name the copies in dir of the hooks' scripts.
func (h *repositoryHooks) redirect(command, cwd, dir string) string {
	if !needsNoQuotes.MatchString(dir) {
		return command
	}
	return pathInCommand.ReplaceAllStringFunc(command, func(word string) string {
		parts := pathInCommand.FindStringSubmatch(word)
		rootVariable, quote, named := parts[1], parts[2], parts[3]
		script := path.Join(cwd, named)
		if rootVariable != "" {
			script = path.Clean(named)
		}
		if path.IsAbs(named) || !slices.ContainsFunc(h.scripts, func(file copiedFile) bool { return file.path == script }) {
			return word
		}
		return dir + quote + "/" + script
	})
}
