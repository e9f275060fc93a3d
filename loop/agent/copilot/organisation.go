package copilot

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ralph/loop/agent"

	"github.com/bmatcuk/doublestar/v4"
	sdk "github.com/github/copilot-sdk/go"
	"github.com/github/copilot-sdk/go/rpc"
)

// organisation is the policy that the user's organisation manages. The runtime enforces its denials.
//
// The runtime also marks the requests that need a person's approval, but Ralph's own layer of policy has it mark every
// command and edit. So for those two Ralph reads the organisation's rules itself, and where it is in doubt, it asks.
type organisation struct {
	// keys name the settings that it manages.
	keys    []string
	sources []permissionRules
	// isUnknown says that there may be a policy which could not be fetched.
	isUnknown bool
}

// permissionRules are those of one source of policy: the device, or the account.
type permissionRules struct {
	Deny, Ask []rule
	// Allow is nil if the source has no such list.
	Allow []rule
}

// rule is a family, such as Shell, which may have a pattern in brackets after it.
type rule string

var (
	shellFamilies = []string{"shell", "bash", "powershell"}
	editFamilies  = []string{"edit", "write"}
)

func readOrganisation(managed *rpc.ManagedSettingsResolveResult) (organisation, error) {
	read := organisation{keys: managed.Resolved.ManagedKeys, isUnknown: managed.Resolved.FailClosed}
	for _, layer := range managed.Layers {
		var document struct{ Permissions permissionRules }
		if err := json.Unmarshal(encode(layer.Settings), &document); err != nil {
			return organisation{}, fmt.Errorf("read your organisation's policy: %w", err)
		}
		if rules := document.Permissions; rules.Allow != nil || len(rules.Ask)+len(rules.Deny) > 0 {
			read.sources = append(read.sources, rules)
		}
	}
	return read, nil
}

// wantsApproval reports whether a person has to approve a request of a session that works in dir.
func (o organisation) wantsApproval(request sdk.PermissionRequest, dir string) bool {
	if !request.RequiresManagedApproval() || len(o.sources) == 0 && !o.isUnknown {
		return false
	}
	switch r := request.(type) {
	case *rpc.PermissionRequestShell:
		return !o.letsRun(r)
	case *rpc.PermissionRequestWrite:
		return slices.ContainsFunc(editedFiles(r, dir), func(file string) bool { return !o.letsEdit(file, dir) })
	}
	return true
}

func (o organisation) letsRun(request *rpc.PermissionRequestShell) bool {
	line := strings.Join(strings.Fields(request.FullCommandText), " ")
	// Rules about edits hold for a command's writes too, and the request does not say which files those are.
	writes := request.HasWriteFileRedirection || mentions(line, "sed")
	if writes && o.asks(editFamilies, func(string) bool { return true }) {
		return false
	}
	if o.asks(shellFamilies, func(pattern string) bool { return mentions(line, pattern) }) {
		return false
	}
	commands := mapped(request.CommandSegments, func(segment rpc.PermissionRequestShellCommandSegment) string { return segment.FullCommandText })
	if len(commands) == 0 {
		// Only a rule for all commands allows a line that the runtime could not take apart.
		commands = []string{""}
	}
	for _, command := range commands {
		if !o.allows(shellFamilies, func(pattern string) bool { return matchesCommand(command, pattern) }) {
			return false
		}
	}
	return true
}

func (o organisation) letsEdit(file, dir string) bool {
	matches := func(pattern string) bool { return matchesFile(file, pattern, dir) }
	return !o.asks(editFamilies, matchingAtAnyDepth(file, dir)) && o.allows(editFamilies, matches)
}

// deniedMove names a file that a request would move and that the policy denies edits to, or returns "".
// The runtime holds only the new name against the denials.
func (o organisation) deniedMove(request sdk.PermissionRequest, dir string) string {
	for _, action := range actions(request) {
		if action.MovedFrom == "" {
			continue
		}
		matches := matchingAtAnyDepth(inFolder(dir, action.MovedFrom), dir)
		if slices.ContainsFunc(o.sources, func(source permissionRules) bool { return anyMatches(source.Deny, editFamilies, matches) }) {
			return agent.RelativeTo(dir, action.MovedFrom)
		}
	}
	return ""
}

// editedFiles are the full names of the files that a request changes. One that it renames is there under both.
func editedFiles(request *rpc.PermissionRequestWrite, dir string) []string {
	var files []string
	for _, action := range writeActions(request) {
		files = append(files, inFolder(dir, action.Path))
		if action.MovedFrom != "" {
			files = append(files, inFolder(dir, action.MovedFrom))
		}
	}
	return files
}

func inFolder(dir, file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(dir, file)
}

func matchingAtAnyDepth(file, dir string) func(pattern string) bool {
	return func(pattern string) bool {
		return matchesFile(file, pattern, dir) || matchesFile(file, "**/"+pattern, dir)
	}
}

func (o organisation) asks(families []string, matches func(pattern string) bool) bool {
	return slices.ContainsFunc(o.sources, func(source permissionRules) bool { return anyMatches(source.Ask, families, matches) })
}

// allows follows Copilot: every source that has a list must allow a call, and one that no list allows is asked about.
func (o organisation) allows(families []string, matches func(pattern string) bool) bool {
	allowed := false
	for _, source := range o.sources {
		if source.Allow == nil {
			continue
		}
		if !anyMatches(source.Allow, families, matches) {
			return false
		}
		allowed = true
	}
	return allowed && !o.isUnknown
}

func anyMatches(rules []rule, families []string, matches func(pattern string) bool) bool {
	for _, each := range rules {
		family, pattern, _ := strings.Cut(strings.TrimSuffix(string(each), ")"), "(")
		if slices.Contains(families, strings.ToLower(family)) && (pattern == "" || pattern == "*" || matches(pattern)) {
			return true
		}
	}
	return false
}

// matchesCommand takes a pattern that ends in " *" for the start of a command, and any other for the whole.
func matchesCommand(command, pattern string) bool {
	start, isOpen := strings.CutSuffix(pattern, " *")
	return command == start || isOpen && strings.HasPrefix(command, start+" ")
}

// mentions is looser than matchesCommand: it finds the words before a pattern's first wildcard anywhere in a line.
func mentions(line, pattern string) bool {
	start, _, _ := strings.Cut(pattern, "*")
	words := regexp.QuoteMeta(strings.TrimRight(start, " :"))
	return regexp.MustCompile(`(?i)(^|\W)` + words).MatchString(line)
}

// matchesFile takes a pattern from the workspace, unless it starts with ~/ for the home folder or // for the system's root.
func matchesFile(file, pattern, dir string) bool {
	switch {
	case strings.HasPrefix(pattern, "~/"):
		dir, _ = os.UserHomeDir() // Without a home no file lies in it.
		pattern = pattern[1:]
	case strings.HasPrefix(pattern, "//"):
		dir = filepath.VolumeName(file) + string(filepath.Separator)
	}
	relative, err := filepath.Rel(dir, file)
	if err != nil || !filepath.IsLocal(relative) {
		return false
	}
	return doublestar.MatchUnvalidated(path.Join("/", pattern), "/"+filepath.ToSlash(relative))
}
