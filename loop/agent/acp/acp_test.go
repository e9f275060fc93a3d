//go:build unix

package acp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"ralph/config"
	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/looptest"
)

func TestTheGuardLearnsWhatEachShapeOfRequestWouldDo(t *testing.T) {
	for request, want := range map[string]agent.Action{
		`{"kind": "execute", "rawInput": {"command": "git push"}}`:                              {Command: "git push"},
		`{"kind": "execute", "rawInput": {"command": ["/bin/bash", "-lc", "ls"], "cwd": "/w"}}`: {Command: "ls"},
		`{"kind": "execute", "rawInput": {"command": ["rm", "a b"], "cwd": "/other"}}`:          {Command: "cd /other && rm 'a b'"},
		`{"kind": "edit", "locations": [{"path": "a"}]}`:                                        {Path: "/w/a"},
		`{"kind": "edit", "content": [{"type": "diff", "path": "/a"}]}`:                         {Path: "/a"},
		`{"kind": "edit", "rawInput": {"changes": {"/w/a": {"type": "delete"}}}}`:               {Path: "/w/a", Delete: true},
		`{"kind": "edit", "rawInput": {"changes": {"/w/a": {"move_path": "/w/b"}}}}`:            {Path: "/w/b", MovedFrom: "/w/a"},
	} {
		if got := decodeWhatFits[toolReport]([]byte(request)).actions("/w"); !slices.Equal(got, []agent.Action{want}) {
			t.Errorf("%s gives %+v", request, got)
		}
	}
	looptest.Equal(t, toolReport{Kind: sdk.ToolKindEdit}.actions("/w")[0].Approval != nil, true)
}

func TestAnEditIsShownAsADiff(t *testing.T) {
	edit := decodeWhatFits[toolReport]([]byte(`{"kind": "edit", "content": [{"type": "diff", "path": "/w/a", "oldText": "x\n", "newText": "y\n"}]}`))
	want := event.ToolFinished{OK: true, Diff: true, Added: 1, Removed: 1, Output: "diff --git a/a b/a\n@@ -1 +1 @@\n-x\n+y\n"}
	looptest.Equal(t, edit.finished(true, "/w"), want)
}

func TestTokensThatAddUpOverASessionAreCountedOnce(t *testing.T) {
	var m meter
	m.read(&sdk.Usage{TotalTokens: 110, OutputTokens: 10}, false)
	looptest.Equal(t, m.read(&sdk.Usage{TotalTokens: 250, OutputTokens: 30, CachedReadTokens: new(int64(100))}, false), event.Tokens{Input: 20, Cached: 100, Output: 20})
}

func TestEveryAgentThatTheSettingsKnowHasARow(t *testing.T) {
	for _, name := range config.AgentNames(nil) {
		_, err := Find(name, nil)
		looptest.Equal(t, err == nil, name != config.Copilot)
	}
}

func TestACopyHasNoWayBackAndKeepsNothingOfAnEarlierSession(t *testing.T) {
	w := looptest.NewWorld(t, nil, nil)
	w.Write(looptest.Files{"src/a": "mine", "settings": "from the task", "../outside": "mine"})
	w.Must(os.Symlink(w.Path("src/a"), w.Path("inside")))
	w.Must(os.Symlink(w.Path("../outside"), w.Path("outside")))
	made := &fileCopy{dir: t.TempDir(), copied: map[string]copiedFile{}}
	setup := &projectSetup{globs: []string{"settings"}, files: map[string][]byte{"settings": []byte("trusted")}, isTrusted: true}
	w.Must(made.fill(w.Root, projectFiles(t.Context(), w.Root), setup))
	for _, name := range []string{"inside", "outside", "planted"} {
		w.Must(os.WriteFile(filepath.Join(made.dir, name), []byte("spoiled"), 0o600))
	}
	looptest.Equal(t, w.Read("src/a")+w.Read("../outside"), "minemine")

	w.Must(made.fill(w.Root, projectFiles(t.Context(), w.Root), setup))
	for name, want := range map[string]string{"src/a": "mine", "inside": "mine", "outside": "", "planted": "", "settings": "trusted"} {
		content, _ := os.ReadFile(filepath.Join(made.dir, name))
		looptest.Equal(t, string(content), want)
	}
}

func TestAMissingAgentGetsItsOwnFix(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for _, kind := range kinds {
		_, err := Start(t.Context(), kind, nil)
		if err == nil || !strings.Contains(err.Error(), kind.install) {
			t.Errorf("%s: %v", kind.Name, err)
		}
	}
}
