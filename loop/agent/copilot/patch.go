package copilot

import (
	"regexp"
	"slices"
	"strings"

	"ralph/loop/agent"
)

// patch is what a call of apply_patch does to which files. The call's argument is plain text.
type patch struct {
	dir   string
	steps []patchStep
}

type patchStep struct {
	verb string
	path string // from dir, if the file is in it
}

const (
	addFile = "Add File"
	moveTo  = "Move to"
)

var patchHeading = regexp.MustCompile(`(?m)^\*\*\* (Add File|Delete File|Update File|Move to): (.+)$`)

// readPatch returns a patch without steps for any other text.
func readPatch(text, dir string) patch {
	p := patch{dir: dir}
	for _, heading := range patchHeading.FindAllStringSubmatch(text, -1) {
		path := agent.RelativeTo(dir, strings.TrimSpace(heading[2]))
		p.steps = append(p.steps, patchStep{verb: heading[1], path: path})
	}
	return p
}

// replaces reports whether the last thing that the patch does to a file is to add it.
func (p patch) replaces(path string) bool {
	path = agent.RelativeTo(p.dir, path)
	for _, step := range slices.Backward(p.steps) {
		if step.path == path {
			return step.verb == addFile || step.verb == moveTo
		}
	}
	return false
}

// summary names the files, each once.
func (p patch) summary() string {
	var names []string
	for _, step := range p.steps {
		switch {
		case step.verb == moveTo && len(names) > 0:
			names[len(names)-1] += " → " + step.path
		case !slices.Contains(names, step.path):
			names = append(names, step.path)
		}
	}
	return strings.Join(names, ", ")
}
