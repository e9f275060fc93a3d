package acp

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"ralph/loop/agent"
	"ralph/loop/proc"
)

// toolReport is what an agent says of a tool call, in an update or in a request for permission.
type toolReport struct {
	ToolCallID, Title   string
	Kind                sdk.ToolKind
	Status              sdk.ToolCallStatus
	Content             json.RawMessage
	Locations           []struct{ Path string }
	RawInput, RawOutput json.RawMessage
}

// merge takes in a later report, which has only what has changed.
func (r *toolReport) merge(later toolReport) {
	r.ToolCallID = later.ToolCallID
	r.Title = cmp.Or(later.Title, r.Title)
	r.Kind = cmp.Or(later.Kind, r.Kind)
	r.Status = cmp.Or(later.Status, r.Status)
	if later.Content != nil {
		r.Content = later.Content
	}
	if len(later.Locations) > 0 {
		r.Locations = later.Locations
	}
	if later.RawInput != nil {
		r.RawInput = mergeJSON(r.RawInput, later.RawInput)
	}
	if later.RawOutput != nil {
		r.RawOutput = later.RawOutput
	}
}

// decodeWhatFits leaves empty the members that are missing or have another shape, since each agent has shapes of its own.
func decodeWhatFits[T any](raw json.RawMessage) (value T) {
	_ = json.Unmarshal(raw, &value)
	return value
}

// toolInput has the members of a tool's arguments that tell what it does.
type toolInput struct {
	// Command is a line, or a list of words.
	Command json.RawMessage
	// Workdir and Cwd are where the command runs.
	Workdir, Cwd string
	// Changes and Files are the steps of a patch, as Codex and OpenCode list them.
	Changes map[string]struct {
		Type     string
		MovePath string `json:"move_path"`
	}
	Files []struct{ Type, FilePath, MovePath string }
}

var shellFlag = regexp.MustCompile(`^-(l?c|Command)$`)

// command is "" for a tool that is no shell.
func (r toolReport) command() string {
	raw := decodeWhatFits[toolInput](r.RawInput).Command
	words := decodeWhatFits[[]string](raw)
	if len(words) == 3 && shellFlag.MatchString(words[1]) {
		return words[2]
	}
	for i, word := range words {
		words[i] = proc.Quote(word)
	}
	return cmp.Or(decodeWhatFits[string](raw), strings.Join(words, " "))
}

// actions lists what the tool would do to files, for a session in a folder.
func (r toolReport) actions(dir string) []agent.Action {
	input := decodeWhatFits[toolInput](r.RawInput)
	switch r.Kind {
	case sdk.ToolKindExecute:
		command := cmp.Or(r.command(), r.Title)
		if in := cmp.Or(input.Workdir, input.Cwd, dir); in != dir {
			command = "cd " + proc.Quote(in) + " && " + command
		}
		return []agent.Action{{Command: command}}
	case sdk.ToolKindEdit, sdk.ToolKindDelete, sdk.ToolKindMove:
		return r.fileActions(input, dir)
	default:
		return nil
	}
}

func (r toolReport) fileActions(input toolInput, dir string) (actions []agent.Action) {
	add := func(path, movedTo string, deletes bool) {
		action := agent.Action{Path: absolute(dir, path), Delete: deletes}
		if movedTo != "" {
			action = agent.Action{Path: absolute(dir, movedTo), MovedFrom: action.Path}
		}
		actions = append(actions, action)
	}
	for _, path := range slices.Sorted(maps.Keys(input.Changes)) {
		add(path, input.Changes[path].MovePath, input.Changes[path].Type == "delete")
	}
	for _, file := range input.Files {
		add(file.FilePath, file.MovePath, file.Type == "delete")
	}
	if actions != nil {
		return actions
	}
	for _, path := range r.paths() {
		add(path, "", r.Kind == sdk.ToolKindDelete)
	}
	if actions == nil {
		approval := &agent.Approval{Call: r.summary(dir), Reason: "The agent does not say which file it would change."}
		return []agent.Action{{Approval: approval}}
	}
	return actions
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (r toolReport) paths() (paths []string) {
	for _, location := range r.Locations {
		paths = append(paths, location.Path)
	}
	for _, part := range decodeWhatFits[[]contentPart](r.Content) {
		if part.Type == "diff" && !slices.Contains(paths, part.Path) {
			paths = append(paths, part.Path)
		}
	}
	return paths
}

// summary is the tool's command, its files or its title, on one line.
func (r toolReport) summary(dir string) string {
	var files []string
	for _, path := range r.paths() {
		if path != dir {
			files = append(files, agent.RelativeTo(dir, path))
		}
	}
	return agent.Summary(cmp.Or(r.command(), strings.Join(files, ", "), r.Title))
}
