package github

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// offline hides the user's own tokens, and the programs that hold more. Connect sends no request.
func offline(t *testing.T) {
	t.Helper()
	for _, name := range strings.Fields("GITHUB_API_URL GH_HOST GH_PATH GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN CODESPACES") {
		t.Setenv(name, "")
	}
	t.Setenv("PATH", t.TempDir())
	t.Setenv("GH_CONFIG_DIR", t.TempDir())
}

func TestEachHostGetsItsOwnAddressAndToken(t *testing.T) {
	offline(t)
	t.Setenv("GITHUB_TOKEN", "public")
	t.Setenv("GH_ENTERPRISE_TOKEN", "private")
	const public, private = "https://api.github.com/repos/o/r public", "https://git.example/api/v3/repos/o/r private"
	for repo, want := range map[string]string{
		"o/r":                                public,
		"https://github.com/o/r.git":         public,
		"https://user:secret@github.com/o/r": public,
		"git@github.com:o/r.git":             public,
		"ssh://git@ssh.github.com:443/o/r":   public,
		"git.example/o/r":                    private,
		"git@git.example:o/r.git":            private,
		"tenant.ghe.com/o/r":                 "https://api.tenant.ghe.com/repos/o/r public",
	} {
		c := connect(t, repo)
		if got := c.repoURL("") + " " + c.Token(); got != want {
			t.Errorf("%s: got %s, want %s", repo, got, want)
		}
	}
}

func TestTheTokenOfGhAuthLoginIsUsed(t *testing.T) {
	offline(t)
	program := filepath.Join(t.TempDir(), "gh")
	succeed(t, os.WriteFile(program, []byte("#!/bin/sh\nfor host; do :; done\necho \"for-$host\"\n"), 0o700))
	t.Setenv("GH_PATH", program)
	equal(t, connect(t, "git.example/o/r").Token(), "for-git.example")
}

func TestBadSetUpIsExplained(t *testing.T) {
	offline(t)
	for repo, want := range map[string]string{
		"o/r":                              "gh auth login --hostname github.com`, or set GH_TOKEN",
		"git.example/o/r":                  "set GH_ENTERPRISE_TOKEN",
		"":                                 "--repo OWNER/NAME",
		"/srv/git/r.git":                   "--repo OWNER/NAME",
		"o/..":                             "--repo OWNER/NAME",
		"o/r?x=1":                          "--repo OWNER/NAME",
		"https://user:secret@git.example/": `"https://git.example/" does not name`,
	} {
		_, err := Connect(repo)
		fails(t, err, want)
	}
	t.Setenv("GH_TOKEN", "token")
	t.Setenv("GITHUB_API_URL", "http://git.example")
	_, err := Connect("o/r")
	fails(t, err, "not an https address")
}

// serve connects to a server whose every answer the test gives itself.
func serve(t *testing.T, handler http.HandlerFunc) *Client {
	t.Helper()
	offline(t)
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv("GITHUB_API_URL", server.URL)
	t.Setenv("GH_TOKEN", "token")
	return connect(t, "o/r")
}

func TestAnEmptyPageDoesNotEndAList(t *testing.T) {
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body := `[{"number": 7, "title": "Late", "author_association": "OWNER", "issue_dependencies_summary": {}}]`
		if r.FormValue("page") == "" {
			body = "[]"
			w.Header().Set("Link", "<http://"+r.Host+r.URL.Path+`?page=2>; rel="next"`)
		}
		_, _ = w.Write([]byte(body))
	})
	f := &fixture{Client: c, t: t}
	f.checkPlan(Filter{}, "7")
}

func TestNeitherLinksNorRedirectsLeadAwayFromTheAPI(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another server was asked") }))
	defer other.Close()
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/repos/o/r" {
			http.Redirect(w, r, other.URL, http.StatusMovedPermanently)
			return
		}
		w.Header().Set("Link", "<"+other.URL+`>; rel="next"`)
		_, _ = w.Write([]byte("[]"))
	})
	_, err := c.Pulls(t.Context())
	fails(t, err, "does not follow")
	_, err = c.DefaultBranch(t.Context())
	fails(t, err, "301")
}

func TestARedirectedWriteIsNotTakenForDone(t *testing.T) {
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPatch {
			http.Redirect(w, r, "/repositories/2/issues/1", http.StatusMovedPermanently)
		}
	})
	equal(t, Gone(c.SetClosed(t.Context(), 1, true)), true)
}

func TestTheSamePlanHasTheSameKey(t *testing.T) {
	f := newFixture(t)
	equal(t, f.Key(Filter{Label: "b, a"}), f.Key(Filter{Label: "A,b"}))
	equal(t, f.Key(Filter{Issues: []int{2, 1, 2}, Label: "a"}), f.Key(Filter{Issues: []int{1, 2}}))
	equal(t, f.Key(Filter{Label: "a"}) == f.Key(Filter{Milestone: "a"}), false)
}
