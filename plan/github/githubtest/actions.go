package githubtest

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

// Run runs a job's shell steps as a runner does, against this server. Several jobs may run at once.
func (s *Server) Run(job Job) (out Outcome) {
	s.t.Helper()
	var workflow struct {
		Env  variables
		Jobs map[string]struct {
			Env   variables
			Steps []step
		}
	}
	if err := yaml.Unmarshal([]byte(job.Workflow), &workflow); err != nil || workflow.Jobs[job.Name].Steps == nil {
		s.t.Errorf("the workflow has no job %q (%v)", job.Name, err)
	}
	values := variables{"github.token": Token}
	maps.Copy(values, job.Expressions)
	expand := func(match string) string {
		value, known := values[expression.FindStringSubmatch(match)[1]]
		if !known {
			s.t.Errorf("the job has no value for %s", match)
		}
		return value
	}
	files := s.t.TempDir()
	read := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(files, name)) // no step wrote it
		return string(text)
	}
	base := append(append(os.Environ(), s.Env()...),
		"GH_TOKEN=", "GITHUB_ACTIONS=true", "GITHUB_REPOSITORY="+Repo, "GITHUB_SERVER_URL="+s.URL, "GITHUB_RUN_ID=1", "GITHUB_RUN_ATTEMPT=1",
		"GITHUB_OUTPUT="+filepath.Join(files, "output"), "GITHUB_STEP_SUMMARY="+filepath.Join(files, "summary"), "GITHUB_PATH="+filepath.Join(files, "path"))
	ran := map[string]bool{}
	for _, step := range workflow.Jobs[job.Name].Steps {
		if step.Run == "" || !s.isDue(step, out.Failed, ran) {
			continue
		}
		cmd := exec.CommandContext(s.t.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", expression.ReplaceAllStringFunc(step.Run, expand))
		path := strings.ReplaceAll(read("path"), "\n", string(os.PathListSeparator)) + os.Getenv("PATH")
		cmd.Dir, cmd.Env = job.Dir, append(append(append(cmd.Env, base...), "PATH="+path), job.Env...)
		for _, env := range []variables{workflow.Env, workflow.Jobs[job.Name].Env, step.Env} {
			for name, value := range env {
				cmd.Env = append(cmd.Env, name+"="+expression.ReplaceAllStringFunc(value, expand))
			}
		}
		log, err := cmd.CombinedOutput()
		out.Log, out.Failed, ran[step.ID] = out.Log+string(log), out.Failed || err != nil, true
	}
	out.Summary, out.Outputs = read("summary"), read("output")
	return out
}

var ifItRan = regexp.MustCompile(`^always\(\) && steps\.(\w+)\.outcome != 'skipped'$`)

func (s *Server) isDue(step step, failed bool, ran map[string]bool) bool {
	switch other := ifItRan.FindStringSubmatch(step.If); {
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
