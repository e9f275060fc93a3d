package assets

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ralph/plan/github"
	gh "ralph/plan/github/githubtest"
)

const (
	installCommand = "vars.RALPH_INSTALL"
	copilotToken   = "secrets.COPILOT_GITHUB_TOKEN"
	labelledIssue  = "github.event.issue.number"
	ownerType      = "github.event.repository.owner.type"
	chosenLabel    = "inputs.label || 'ralph'"
)

// jobWith is a job of the workflow in which a shell script stands in for ralph.
func jobWith(t *testing.T, name, script string) gh.Job {
	t.Helper()
	bin := t.TempDir()
	checkout := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "ralph"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := exec.Command("git", "init", checkout).Run(); err != nil {
		t.Fatal(err)
	}
	return gh.Job{
		Workflow: Workflow(),
		Name:     name,
		Dir:      checkout,
		Env:      []string{"BIN=" + bin, "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"},
		Expressions: map[string]string{
			installCommand: `echo "$BIN" >> "$GITHUB_PATH"`,
			copilotToken:   "for-copilot",
			chosenLabel:    "ralph",
			labelledIssue:  "",
			ownerType:      "User",
			"matrix.issue": "1",
		},
	}
}

func TestTheWorkflowListsOnlyReadyIssues(t *testing.T) {
	t.Parallel()
	for tasks, want := range map[string]string{
		`[{"id":"1","status":"done"},{"id":"2","status":"pending"},{"id":"3","status":"pending","dependsOn":["2"]},{"id":"4","status":"pending","dependsOn":[]}]`: "[2,4]",
		`[]`: "[]", `null`: "[]",
	} {
		if out := gh.New(t).Run(jobWith(t, "list", `echo '{"tasks":`+tasks+`}'`)); out.Failed || out.Outputs != "issues="+want+"\n" {
			t.Errorf("%s: got %+v, want %s", tasks, out, want)
		}
	}
	if out := gh.New(t).Run(jobWith(t, "list", "exit 2")); !out.Failed {
		t.Errorf("a failed listing passed for an empty one: %+v", out)
	}
}

func TestTheWorkflowGivesRalphItsIssueAndKeepsTheTokenOffTheDisk(t *testing.T) {
	t.Parallel()
	job := jobWith(t, "work", `
		[ "$1" = status ] && exec echo "The receipt"
		printf '<%s>' "$@" "$COPILOT_GITHUB_TOKEN"
		echo "url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" | git credential fill
		! grep -r "$GH_TOKEN" .`)
	job.Expressions[chosenLabel] = `a "b" $(c)`
	out := gh.New(t).Run(job)
	for _, want := range []string{"<run><--issue><1><--pr><--plain><--yes>", `<--label><a "b" $(c)>`, "<ralph/issue-1-1-1><for-copilot>", "password=" + gh.Token} {
		if out.Failed || out.Summary != "The receipt\n" || !strings.Contains(out.Log, want) {
			t.Errorf("got %+v, want %s", out, want)
		}
	}
}

func TestTheWorkflowTakesTheLabelOffWhenRalphIsKilled(t *testing.T) {
	t.Parallel()
	hub := gh.New(t)
	hub.Add(gh.Issue{Title: "Work", Labels: []string{github.InProgress}})
	out := hub.Run(jobWith(t, "work", `[ "$1" = status ] && exec echo "So far"; kill -KILL $$`))
	if labels := hub.Issue(1).Labels; !out.Failed || out.Summary != "So far\n" || len(labels) > 0 {
		t.Errorf("got %+v, and the labels %v", out, labels)
	}
}

func TestTheWorkflowNamesTheSettingThatIsMissing(t *testing.T) {
	t.Parallel()
	for name, setting := range map[string]string{"list": installCommand, "work": copilotToken} {
		job := jobWith(t, name, "")
		job.Expressions[setting] = ""
		_, want, _ := strings.Cut(setting, ".")
		if out := gh.New(t).Run(job); !out.Failed || !strings.Contains(out.Log, "::error::Set the repository") || !strings.Contains(out.Log, want) {
			t.Errorf("got %+v, want %s", out, want)
		}
	}
}

func TestALabelStartsJobsOnlyForItsIssueAndItsSubIssues(t *testing.T) {
	t.Parallel()
	const tasks = `{"tasks":[{"id":"1","status":"pending"},{"id":"12","status":"pending","partOf":["9","8"]},{"id":"3","status":"pending","partOf":["8"]}]}`
	for labelled, want := range map[string]string{"1": "[1]", "8": "[12,3]", "2": "[]"} {
		job := jobWith(t, "list", "echo '"+tasks+"'")
		job.Expressions[labelledIssue] = labelled
		if out := gh.New(t).Run(job); out.Failed || out.Outputs != "issues="+want+"\n" {
			t.Errorf("#%s: got %+v, want %s", labelled, out, want)
		}
	}
}

func TestAnOrganizationNeedsNoSecret(t *testing.T) {
	t.Parallel()
	job := jobWith(t, "work", `echo "<$COPILOT_GITHUB_TOKEN>"`)
	job.Expressions[copilotToken] = ""
	job.Expressions[ownerType] = "Organization"
	out := gh.New(t).Run(job)
	if out.Failed || !strings.Contains(out.Log, "<"+gh.Token+">") || !strings.Contains(Workflow(), "copilot-requests: write") {
		t.Errorf("got %+v", out)
	}
}
