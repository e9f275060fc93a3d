package check

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// recipe is a script, target or task: a name that stands for some lines of shell.
type recipe struct {
	// lines each run in a shell of their own. What the recipe depends on is written as a call, such as "make build".
	// As in a Makefile, a line that starts with a hyphen may fail.
	lines []string
	// needsInput says that it cannot be run unattended by its name alone.
	needsInput bool
}

// recipes are those of one runner in one folder, by name.
type recipes map[string]recipe

// addLine adds to a recipe that has been started.
func (r recipes) addLine(name, line string) {
	if started, has := r[name]; has {
		started.lines = append(started.lines, line)
		r[name] = started
	}
}

// unknownValue stands for a variable that only the runner can work out.
const unknownValue = "$UNKNOWN"

// expanding puts the values of variables into the lines. The last group of reference is a variable's name.
func (r recipes) expanding(reference *regexp.Regexp, variables map[string]string) recipes {
	const maxNesting, maxLineSize = 4, 16 << 10
	valueOf := func(text string) string {
		groups := reference.FindStringSubmatch(text)
		if value, known := variables[groups[len(groups)-1]]; known {
			return value
		}
		// Whatever is worked out from this pattern is taken to be all the packages of a Go module.
		if strings.Contains(text, "go list ./...") {
			return "./..."
		}
		return unknownValue
	}
	for _, each := range r {
		for i := range each.lines {
			for depth := 0; depth < maxNesting && len(each.lines[i]) < maxLineSize; depth++ {
				each.lines[i] = reference.ReplaceAllStringFunc(each.lines[i], valueOf)
			}
		}
	}
	return r
}

// calls writes a line that calls each of the recipes.
func calls(runner string, names []string) []string {
	var lines []string
	for _, name := range names {
		lines = append(lines, runner+" "+name)
	}
	return lines
}

// runner is a program that runs recipes.
type runner struct {
	read func(project) recipes
	// verbs may stand before a recipe's name, and folderFlags before the folder that has the recipes.
	verbs, folderFlags []string
	// takesSeveral says that further words are further recipes, and not arguments for the first.
	takesSeveral bool
	// memberFlags stand before a member of a Node workspace, and allMembersFlags for all of them.
	memberFlags, allMembersFlags []string
	// runsInMembers says that it runs in all members unless some are named.
	runsInMembers bool
}

var (
	nodeRunner = runner{
		read:            nodeRecipes,
		verbs:           []string{"run", "run-script"},
		folderFlags:     []string{"--prefix", "--cwd", "--dir", "-C"},
		memberFlags:     []string{"--filter", "-F", "--workspace", "-w", "workspace"},
		allMembersFlags: []string{"-r", "--recursive", "--workspaces", "-ws", "--ws", "workspaces", "foreach"},
	}
	monorepoRunner = runner{read: nodeRecipes, verbs: []string{"run"}, memberFlags: []string{"--filter", "-F", "--scope"}, takesSeveral: true, runsInMembers: true}
)

var runners = map[string]runner{
	"npm": nodeRunner, "pnpm": nodeRunner, "yarn": nodeRunner, "bun": nodeRunner,
	"turbo": monorepoRunner, "lerna": monorepoRunner,
	"npm-run-all": {read: nodeRecipes, takesSeveral: true},
	"run-s":       {read: nodeRecipes, takesSeveral: true},
	"run-p":       {read: nodeRecipes, takesSeveral: true},
	"deno":        {read: denoRecipes, verbs: []string{"task"}},
	"composer":    {read: composerRecipes, verbs: []string{"run", "run-script"}, folderFlags: []string{"-d", "--working-dir"}},
	"make":        {read: makeRecipes, folderFlags: []string{"-C", "--directory"}, takesSeveral: true},
	"just":        {read: justRecipes, takesSeveral: true},
	"task":        {read: taskRecipes, folderFlags: []string{"-d", "--dir"}, takesSeveral: true},
}

// recipeCall is a command that runs recipes.
type recipeCall struct {
	dir string
	// names are the recipes, or globs of them.
	names []string
	// members are globs of the workspace's members in which they run, if it is not in dir itself.
	members []string
	// arguments are all the other words.
	arguments []string
}

// parse reads the words after the runner's own name. dir is where they are run.
func (r runner) parse(dir string, words []string) recipeCall {
	call := recipeCall{dir: dir}
	inAllMembers := r.runsInMembers
	for i := 0; i < len(words); i++ {
		word := words[i]
		flag, value, hasValue := strings.Cut(word, "=")
		takesValue := slices.Contains(r.folderFlags, flag) || slices.Contains(r.memberFlags, flag)
		if takesValue && !hasValue && i+1 < len(words) {
			i++
			value = words[i]
		}
		switch {
		case slices.Contains(r.folderFlags, flag):
			call.dir = path.Join(dir, value)
		case slices.Contains(r.memberFlags, flag):
			call.members = append(call.members, strings.Trim(value, `"'`))
		case slices.Contains(r.allMembersFlags, word):
			inAllMembers = true
		case word == "--", slices.Contains(cosmeticFlags, word), len(call.names) == 0 && slices.Contains(r.verbs, word):
		case strings.HasPrefix(word, "-"), hasValue, len(call.names) > 0 && !r.takesSeveral:
			call.arguments = append(call.arguments, word)
		default:
			call.names = append(call.names, word)
		}
	}
	if inAllMembers && len(call.members) == 0 {
		call.members = []string{"*"}
	}
	return call
}
