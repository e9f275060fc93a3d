package check

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/syntax"

	"ralph/loop/proc"
)

var (
	// testWords finds a command that runs tests.
	testWords = regexp.MustCompile(`(?i)(^|[ /_.:-])((run|py|c|unit|vi)?tests?|r?specs?|jest|mocha|bats|busted|prove|phpunit|pest|tox|nox)($|[ /_.:-])|(make|gradlew?|just|task) check`)
	// releaseWords finds a job or a step that has to do with shipping, whatever it runs.
	releaseWords = regexp.MustCompile(`(?i)deploy|publish|release|upload`)
	// needsTheRunner finds what works, or is harmless, only on GitHub's machine.
	needsTheRunner = regexp.MustCompile(`\$\{\{|\$\{?(GITHUB|RUNNER)_|\b(sudo|docker|curl|wget|ssh|gh|install)\b|~/|\$\{?HOME`)
	// conditionOnEvent finds a condition that may keep a job or a step from running for a pull request.
	conditionOnEvent = regexp.MustCompile(`(?i)github\.ref|'push'|'schedule'|'workflow_dispatch'|!= *'pull_request'|secrets\.|failure\(\)|windows|^false$`)
)

// workflowPart is a workflow, a job or a step. Each hands its variables and its folder down to the next.
type workflowPart struct {
	Name, If, Run, Shell string
	Env                  map[string]string
	Dir                  string `yaml:"working-directory"`
	Defaults             struct{ Run *workflowPart }
	MayFail              string    `yaml:"continue-on-error"`
	RunsOn               yaml.Node `yaml:"runs-on"`

	On, Environment, Services, Container yaml.Node

	Jobs  map[string]workflowPart
	Steps []workflowPart
}

// FromWorkflows returns the test steps of the workflows that run on a pull request, if the search finds no tests without them.
// Only steps at or below the folder where the user started are taken.
func (s Search) FromWorkflows() []Listed {
	root := project{s.Root, "."}
	files := root.matching(".github/workflows/*.y*ml")
	if len(files) == 0 || len(s.Settings.Checks) > 0 {
		return nil
	}
	// Tests that the user has skipped are not to come back as a workflow's.
	unskipped := *s.Settings
	unskipped.SkipChecks = nil
	s.Settings = &unskipped
	if slices.ContainsFunc(s.Run().Checks, func(c Check) bool { return c.Script || runsTests(c.steps) }) {
		return nil
	}
	var listed []Listed
	for _, file := range files {
		for _, step := range testSteps(root.text(file)) {
			isBelowStart := s.Dir == "" || s.Dir == "." || strings.HasPrefix(step.Dir+"/", s.Dir+"/")
			isNew := !slices.ContainsFunc(listed, func(l Listed) bool { return l.Command == step.Command && l.Dir == step.Dir })
			if isBelowStart && isNew {
				step.Workflow = file
				listed = append(listed, step)
			}
		}
	}
	return listed
}

func testSteps(text string) []Listed {
	var workflow workflowPart
	// What cannot be read in full may hide a secret or a condition.
	if err := yaml.Unmarshal([]byte(text), &workflow); err != nil || !hasWord(workflow.On, "pull_request") {
		return nil
	}
	var listed []Listed
	for _, id := range slices.Sorted(maps.Keys(workflow.Jobs)) {
		job := workflow.Jobs[id]
		if releaseWords.MatchString(id) || !job.canRunHere() {
			continue
		}
		for _, step := range job.Steps {
			step = step.inheriting(job).inheriting(workflow)
			if command := step.testCommand(); command != "" {
				listed = append(listed, Listed{Command: command, Dir: path.Clean(step.Dir)})
			}
		}
	}
	return listed
}

// hasWord reports whether a value is the word, or a list or a map that has it.
func hasWord(node yaml.Node, word string) bool {
	return node.Value == word || slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return child.Value == word })
}

func (p workflowPart) canRunHere() bool {
	needsMore := !p.Environment.IsZero() || !p.Services.IsZero() || !p.Container.IsZero()
	isForAnotherSystem := strings.HasPrefix(p.RunsOn.Value, "windows") && runtime.GOOS != "windows" ||
		strings.HasPrefix(p.RunsOn.Value, "macos") && runtime.GOOS != "darwin"
	return !needsMore && !isForAnotherSystem && p.MayFail != "true" && !releaseWords.MatchString(p.Name) && !conditionOnEvent.MatchString(p.If)
}

// inheriting fills in what the step leaves to its job or its workflow.
func (p workflowPart) inheriting(outer workflowPart) workflowPart {
	variables := map[string]string{}
	maps.Copy(variables, outer.Env)
	maps.Copy(variables, p.Env)
	p.Env = variables
	defaults := outer.Defaults.Run
	if defaults != nil && p.Dir == "" {
		p.Dir = defaults.Dir
	}
	if defaults != nil && p.Shell == "" {
		p.Shell = defaults.Shell
	}
	return p
}

// testCommand is the step as one line with its variables, or "" if it runs no tests or is not safe to take.
func (p workflowPart) testCommand() string {
	script, err := syntax.NewParser().Parse(strings.NewReader(p.Run), "")
	isShell := slices.Contains([]string{"", "bash", "sh"}, p.Shell)
	if err != nil || !isShell || !p.canRunHere() || !filepath.IsLocal(path.Clean(p.Dir)) {
		return ""
	}
	var shell shellReader
	shell.readList(script.Stmts, false)
	if !runsTests(shell.steps) {
		return ""
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		parts = append(parts, setVariable(name, p.Env[name]))
	}
	// GitHub stops a step at the first line that fails.
	for _, statement := range script.Stmts {
		part := onOneLine(statement)
		if either, isBinary := statement.Cmd.(*syntax.BinaryCmd); isBinary && either.Op == syntax.OrStmt {
			part = "{ " + part + "; }"
		}
		parts = append(parts, part)
	}
	command := strings.Join(parts, " && ")
	if needsTheRunner.MatchString(p.Dir+" "+p.Run+" "+command) || releaseWords.MatchString(command) || strings.Contains(command, "\n") {
		return ""
	}
	return command
}

// housekeeping are the programs whose arguments may name tests without running any.
var housekeeping = strings.Fields("echo printf test [ cat ls cp mv rm mkdir chmod touch find grep sed git tar cmake shellcheck")

func runsTests(steps []step) bool {
	return slices.ContainsFunc(steps, func(s step) bool {
		return !slices.Contains(housekeeping, s.words[0]) && testWords.MatchString(strings.Join(s.words, " "))
	})
}

func setVariable(name, value string) string {
	if runtime.GOOS == "windows" {
		return `set "` + name + "=" + value + `"`
	}
	return "export " + name + "=" + proc.Quote(value)
}
