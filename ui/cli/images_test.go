//go:build unix

package cli_test

import (
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	gh "ralph/plan/github/githubtest"
)

func TestAnIssuesUploadsReachBothRolesButNotAStrangersNorAnyFile(t *testing.T) {
	w := newLoneWorld(t, looptest.Files{"a.png": looptest.PNG()})
	hub := w.onGitHub()
	number := hub.Add(gh.Issue{Title: "One", Body: `<img src="` + hub.Upload(looptest.PNG()) + `"> ![](a.png)`})
	hub.Comment(number, gh.Writer, "![]("+hub.Upload(looptest.PNG())+")")
	hub.Comment(number, gh.Stranger, "![]("+hub.Upload(looptest.PNG())+")")
	w.Has(w.Ralph(0, "run", "--github"), "does not get a.png: it is not an upload to GitHub")
	looptest.Equal(t, w.Requests(event.Executor)[0].Images, 2)
	looptest.Equal(t, w.Requests(event.Reviewer)[0].Images, 2)
}
