//go:build unix

package gitops

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAPushThatNeedsAPasswordFailsWithoutAsking(t *testing.T) {
	w := workspace(t, files{"ask": "#!/bin/sh\ntouch asked; echo secret\n"})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	// Like ssh, this turns to the program in SSH_ASKPASS. It connects to nothing.
	t.Setenv("GIT_SSH_COMMAND", `"$SSH_ASKPASS"; echo Permission denied >&2; false`)
	t.Setenv("GIT_ASKPASS", w.Abs("ask"))
	t.Setenv("SSH_ASKPASS", w.Abs("ask"))
	must(t, w.all([]string{"config", "core.askPass", w.Abs("ask")}))
	for url, want := range map[string]string{server.URL: "prompts disabled", "git@localhost:a.git": "Permission denied"} {
		must(t, w.all([]string{"config", "remote.origin.url", url}))
		if err := w.Push(t.Context(), "work", w.Tip("main")); err == nil || !strings.Contains(err.Error(), want) || exists(w.Abs("asked")) {
			t.Errorf("%s: got %v; asked: %t", url, err, exists(w.Abs("asked")))
		}
	}
}

func TestAPushGetsOnlyTheTokensThatACredentialHelperMayNeed(t *testing.T) {
	w := workspace(t, files{"a": "a"})
	remote := t.TempDir()
	write(t, w.GitDir, files{"hooks/pre-push": "#!/bin/sh\necho \"$GH_TOKEN$COPILOT_PROVIDER_API_KEY\" > seen\n"})
	w.Hidden = []string{"GH_TOKEN", "COPILOT_PROVIDER_API_KEY"}
	for _, name := range w.Hidden {
		t.Setenv(name, "secret")
	}
	must(t, w.all([]string{"init", "--quiet", "--bare", remote}, []string{"remote", "add", "origin", remote}, []string{"remote", "add", "web", "https://example.com/a.git"}))
	if tokens := w.pushTokens("web"); tokens != nil {
		t.Errorf("with no helper it gets %q", tokens)
	}
	must(t, w.all([]string{"config", "credential.helper", "!gh auth git-credential"}))
	if tokens := strings.Join(w.pushTokens("web"), " "); !strings.Contains(tokens, "GH_TOKEN") || strings.Contains(tokens, "COPILOT") {
		t.Errorf("with a helper it gets %q", tokens)
	}
	must(t, w.Push(t.Context(), "work", w.Tip("main")))
	if seen := w.text("seen"); seen != "\n" {
		t.Errorf("the hook saw %q", seen)
	}
}
