package check

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"
)

// workspaceRoot is the project that has this one as a member, or else this one.
func (p project) workspaceRoot() project {
	for _, above := range p.andAbove()[1:] {
		if isMember(above.memberGlobs(), above.pathTo(p)) {
			return above
		}
	}
	return p
}

// memberGlobs are those of package.json, in either form, or of pnpm's own file.
func (p project) memberGlobs() []string {
	var workspace struct{ Packages []string }
	listed := string(p.manifest().Workspaces)
	readJSON(listed, &workspace)
	readJSON(listed, &workspace.Packages)
	// A file that cannot be read lists no member.
	_ = yaml.Unmarshal([]byte(p.text("pnpm-workspace.yaml")), &workspace)
	return workspace.Packages
}

// isMember goes by the last glob that matches, since one that starts with ! takes a folder out again.
func isMember(globs []string, dir string) bool {
	member := false
	for _, glob := range globs {
		glob, excludes := strings.CutPrefix(glob, "!")
		if doublestar.MatchUnvalidated(path.Clean(glob), dir) {
			member = !excludes
		}
	}
	return member
}

// membersNamed lists the folders of the members whose package or folder one of the globs names.
func (p project) membersNamed(names []string) []string {
	globs := p.memberGlobs()
	var dirs []string
	for _, glob := range globs {
		// ** counts as one folder here, which keeps the search out of node_modules.
		for _, manifest := range p.matching(glob + "/package.json") {
			dir := path.Dir(manifest)
			member := p.at(dir)
			isNamed := Matches(names, dir) || Matches(names, member.manifest().Name)
			if isNamed && isMember(globs, dir) && !slices.Contains(dirs, member.dir) {
				dirs = append(dirs, member.dir)
			}
		}
	}
	return dirs
}

// nodeWorkspaceCovers is for a script that runs a tool over the whole workspace, as "jest" or "eslint ." does.
// A script that calls the members' own is followed step by step instead.
func nodeWorkspaceCovers(parent, member project, command string) bool {
	if !isMember(parent.memberGlobs(), parent.pathTo(member)) || !slices.Contains(nodeCommands(parent), command) {
		return false
	}
	steps := withInner(newTracer(parent.root).trace(parent.dir, command))
	ownSteps := withInner(newTracer(member.root).trace(member.dir, command))
	return slices.ContainsFunc(steps, func(s step) bool {
		_, isRunner := runners[s.words[0]]
		if s.dir != parent.dir || isRunner || slices.Contains(chatter, s.words[0]) {
			return false
		}
		// A member with another tool has tests that the root's does not find. Nx runs whichever it has.
		return s.words[0] == "nx" || slices.ContainsFunc(ownSteps, func(own step) bool { return own.words[0] == s.words[0] })
	})
}
