//go:build unix

package equip

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestWhatNamesTheCheckoutNamesTheWorkspace(t *testing.T) {
	t.Parallel()
	const packages = ".venv/lib/python3.12/site-packages/"
	theirs := files{
		packages + "app.pth":                       "$ROOT/src\n",
		packages + "app.egg-link":                  "$ROOT\n.",
		packages + "__editable___app_finder.py":    "MAPPING = {'app': '$ROOT/app'}",
		packages + "app.dist-info/direct_url.json": `{"url": "file://$ROOT"}`,
		".venv/pyvenv.cfg":                         "command = python -m venv $ROOT/.venv",
		".venv/bin/activate":                       `VIRTUAL_ENV="$ROOT/.venv"`,
		"node_modules/.bin/tool":                   `NODE_PATH="$ROOT/node_modules:$ROOT/node_modules/.pnpm"`,
		"node_modules/.modules.yaml":               "virtualStoreDir: $ROOT/node_modules/.pnpm",
		".env":                                     "DATABASE=sqlite:///$ROOT/dev.db",
		"config.mk":                                "CFLAGS = -I$ROOT/include",
		"go.work":                                  "use $ROOT",
	}
	p := newProject(t, files{".gitignore": "config.mk\n*.local\n"}, theirs)
	others := files{
		"paths.local":  p.checkout + "2 /mnt" + p.checkout,
		"binary.local": "\x00" + p.checkout,
		"notes.md":     p.checkout,
	}
	write(t, p.checkout, others)
	p.equip()
	expect(t, p.workspace, theirs)
	expect(t, p.workspace, others)
}

func TestAScriptStartsTheWorkspacesPythonFromAFolderWithASpace(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "a"}, files{
		".venv/pyvenv.cfg": "", ".venv/bin/python": "#!/bin/sh\necho \"$0 $1\"", ".venv/bin/pytest": "#!$ROOT/.venv/bin/python -E\nimport pytest\n",
	})
	p.newWorkspace(p.options.Slot + " with a space")
	p.equip()
	out, err := exec.Command("sh", filepath.Join(p.workspace, ".venv/bin/pytest")).Output()
	must(t, err)
	if want := p.workspace + "/.venv/bin/python -E\n"; string(out) != want {
		t.Errorf("got %q, want %q", out, want)
	}
}

func TestAShortCheckoutPathIsReplacedOnlyInDependencies(t *testing.T) {
	var copies relocator
	copies.add("/app", "/slot/app")
	for it, want := range map[item]string{{path: ".env"}: "/app/login", {path: "v/a.pth", dependencies: "v"}: "/slot/app/login"} {
		got, err := copies.rewrite(it, []byte("/app/login"))
		must(t, err)
		if string(got) != want {
			t.Errorf("%s: got %q, want %q", it.path, got, want)
		}
	}
}
