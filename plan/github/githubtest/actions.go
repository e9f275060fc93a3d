package githubtest

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Job is a workflow's job, to be run on this machine.
type Job struct {
	Workflow, Name string
	// Dir stands for the checkout: steps that use an action are passed over.
	Dir string
	// Expressions give each ${{ … }} its value, as in "matrix.issue". That of "github.token" is known.
	Expressions map[string]string
	// Env is added to this process's variables.
	Env []string
}

// Outcome is what a job left.
type Outcome struct {
	Failed       bool
	Log, Summary string
	// Outputs are the lines that its steps wrote to GITHUB_OUTPUT.
	Outputs string
}

type variables map[string]string

type step struct {
	ID, If, Run string
	Env         variables
}

var expression = regexp.MustCompile(`\$\{\{\s*(.*?)\s*\}\}`)

type workflowFile struct {
	Env  variables
	Jobs map[string]struct {
		Env   variables
		Steps []step
	}
}

// Run runs a job's shell steps as a runner does, against this server. Several jobs may run at once.
func (s *Server) Run(job Job) Outcome {
	s.t.Helper()
	var workflow workflowFile
	err := yaml.Unmarshal([]byte(job.Workflow), &workflow)
	definition := workflow.Jobs[job.Name]
	if err != nil || definition.Steps == nil {
		s.t.Errorf("the workflow has no job %q (%v)", job.Name, err)
	}
	runner := jobRunner{server: s, job: job, filesDir: s.t.TempDir()}
	var out Outcome
	ran := map[string]bool{}
	for _, step := range definition.Steps {
		if step.Run == "" || !s.isDue(step, out.Failed, ran) {
			continue
		}
		log, err := runner.command(step.Run, workflow.Env, definition.Env, step.Env).CombinedOutput()
		out.Log += string(log)
		out.Failed = out.Failed || err != nil
		ran[step.ID] = true
	}
	out.Summary = runner.readFile("summary")
	out.Outputs = runner.readFile("output")
	return out
}

// jobRunner stands in for the machine that runs one job.
type jobRunner struct {
	server *Server
	job    Job
	// filesDir holds the files through which steps talk to the runner.
	filesDir string
}

// readFile returns "" for a file that no step wrote.
func (r jobRunner) readFile(name string) string {
	text, _ := os.ReadFile(filepath.Join(r.filesDir, name))
	return string(text)
}

// command prepares a step's script. Of the workflow's variables, those of a later level win.
func (r jobRunner) command(script string, levels ...variables) *exec.Cmd {
	cmd := exec.CommandContext(r.server.t.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", r.expand(script))
	cmd.Dir = r.job.Dir
	cmd.Env = slices.Concat(os.Environ(), r.server.Env(), r.runnerVariables(), r.job.Env)
	for _, level := range levels {
		for name, value := range level {
			cmd.Env = append(cmd.Env, name+"="+r.expand(value))
		}
	}
	return cmd
}

func (r jobRunner) runnerVariables() []string {
	addedPath := strings.ReplaceAll(r.readFile("path"), "\n", string(os.PathListSeparator))
	return []string{
		// A step has the token only if the workflow hands it over.
		"GH_TOKEN=",
		"GITHUB_ACTIONS=true",
		"GITHUB_REPOSITORY=" + Repo,
		"GITHUB_SERVER_URL=" + r.server.URL,
		"GITHUB_RUN_ID=1",
		"GITHUB_RUN_ATTEMPT=1",
		"GITHUB_OUTPUT=" + filepath.Join(r.filesDir, "output"),
		"GITHUB_STEP_SUMMARY=" + filepath.Join(r.filesDir, "summary"),
		"GITHUB_PATH=" + filepath.Join(r.filesDir, "path"),
		"PATH=" + addedPath + os.Getenv("PATH"),
	}
}

// expand gives each ${{ … }} its value.
func (r jobRunner) expand(text string) string {
	values := variables{"github.token": Token}
	maps.Copy(values, r.job.Expressions)
	return expression.ReplaceAllStringFunc(text, func(match string) string {
		value, known := values[expression.FindStringSubmatch(match)[1]]
		if !known {
			r.server.t.Errorf("the job has no value for %s", match)
		}
		return value
	})
}

var ifItRan = regexp.MustCompile(`^always\(\) && steps\.(\w+)\.outcome != 'skipped'$`)

func (s *Server) isDue(step step, failed bool, ran map[string]bool) bool {
	other := ifItRan.FindStringSubmatch(step.If)
	switch {
	case step.If == "":
		return !failed
	case step.If == "failure() || cancelled()":
		return failed
	case other != nil:
		return ran[other[1]]
	}
	s.t.Errorf("the test's runner does not know the condition %q", step.If)
	return false
}
