package equip

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"testing"
)

func TestANestedRepositoryIsCopiedWithNothingToPushTo(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "a"}, nil)
	tool := filepath.Join(p.checkout, "tool")
	commit(t, tool, files{"t": "t"})
	git(t, tool, "remote", "add", "origin", "https://example.com/tool.git")
	git(t, tool, "config", "core.worktree", tool)
	git(t, p.checkout, "worktree", "add", "--quiet", "--detach", "linked")

	report := p.equip()
	expectList(t, "untracked", report.Untracked, "linked/", "tool/")
	copied := filepath.Join(p.workspace, "tool")
	got := []string{git(t, copied, "rev-parse", "HEAD"), git(t, copied, "rev-parse", "--show-toplevel"), git(t, copied, "remote")}
	expectList(t, "HEAD, root and remotes", got, git(t, tool, "rev-parse", "HEAD"), filepath.ToSlash(copied), "")
	expect(t, p.workspace, files{"linked/.git": absent})
}

// withSubmodule has the submodule lib, which has the submodule inner. Their remotes are gone.
func withSubmodule(t *testing.T) *project {
	t.Helper()
	p := newProject(t, files{"a": "a"}, nil)
	remotes := t.TempDir()
	commit(t, filepath.Join(remotes, "inner"), files{"i": "inner"})
	commit(t, filepath.Join(remotes, "lib"), files{"l": "1", ".gitignore": "*.local\n"})
	git(t, filepath.Join(remotes, "lib"), "submodule", "add", "--quiet", "../inner", "inner")
	commit(t, filepath.Join(remotes, "lib"), nil)
	git(t, filepath.Join(remotes, "lib"), "tag", "--message=One", "v1")
	git(t, p.checkout, "submodule", "add", "--quiet", "--name", "library", filepath.Join(remotes, "lib"), "lib")
	git(t, p.checkout, "submodule", "update", "--quiet", "--init", "--recursive")
	commit(t, p.checkout, nil)
	write(t, remotes, files{"inner": absent, "lib": absent})
	p.checkOut("HEAD")
	return p
}

func TestSubmodulesComeAtTheirCommitsWithoutTheUsersEdits(t *testing.T) {
	t.Parallel()
	p := withSubmodule(t)
	commit(t, filepath.Join(p.checkout, "lib"), files{"l": "a later commit"})
	write(t, p.checkout, files{"lib/inner/i": "edited", "lib/new": "uncommitted", "lib/settings.local": "ignored"})

	p.equip()
	expect(t, p.workspace, files{"lib/l": "1", "lib/inner/i": "inner", "lib/new": absent, "lib/settings.local": "ignored"})
	lib := filepath.Join(p.workspace, "lib")
	got := []string{git(t, p.workspace, "status", "--porcelain"), git(t, lib, "remote"), git(t, lib, "describe"), git(t, lib, "rev-parse", "--git-dir")}
	expectList(t, "status, remotes, version and git directory", got, "", "", "v1", ".git")
}

func TestASubmoduleFollowsTheWorkspacesCommit(t *testing.T) {
	t.Parallel()
	p := withSubmodule(t)
	p.equip()
	write(t, p.workspace, files{"lib/l": "the agent's", "lib/new": "the agent's", "lib/inner/i": absent})
	expectSetAside(t, p.equip(), files{"lib/l": "the agent's", "lib/new": "the agent's"})
	expect(t, p.workspace, files{"lib/l": "1", "lib/new": absent, "lib/inner/i": "inner"})

	commit(t, filepath.Join(p.checkout, "lib"), files{"l": "22"})
	commit(t, p.checkout, nil)
	p.checkOut("HEAD")
	p.equip()
	expect(t, p.workspace, files{"lib/l": "22"})

	p.checkOut("HEAD~2")
	expectSetAside(t, p.equip(), files{"lib": ""})
	expect(t, p.workspace, files{"lib/l": absent})
}

func TestASubmoduleNeedsToBeFetchedButNotCheckedOut(t *testing.T) {
	t.Parallel()
	p := withSubmodule(t)
	write(t, p.checkout, files{"lib": absent})
	p.equip()
	expect(t, p.workspace, files{"lib/l": "1", "lib/inner/i": "inner"})

	write(t, p.checkout, files{".git/modules": absent})
	p.newWorkspace(p.options.Slot + "2")
	expectList(t, "left out", leftOut(p.equip()), "lib")
}

func TestLFSContentComesFromTheUsersStore(t *testing.T) {
	t.Parallel()
	idOf := func(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }
	pointerTo := func(content string) string {
		return fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n", idOf(content), len(content))
	}
	id := idOf("content")
	p := newProject(t,
		files{".gitattributes": "*.bin filter=lfs\n", "a.bin": pointerTo("content"), "b.bin": pointerTo("not downloaded"), "doc": pointerTo("content")},
		files{".git/lfs/objects/" + id[:2] + "/" + id[2:4] + "/" + id: "content"})
	// This stands in for git-lfs: it turns the content into its pointer, and leaves a pointer as it is.
	write(t, p.workspace, files{".git/pointer": pointerTo("content")})
	git(t, p.workspace, "config", "filter.lfs.clean", "sed -e '/^content$/{r .git/pointer' -e 'd;}'")

	report := p.equip()
	expect(t, p.workspace, files{"a.bin": "content", "doc": pointerTo("content")})
	expectList(t, "left out", leftOut(report), "b.bin")
	if status := git(t, p.workspace, "status", "--porcelain"); status != "" {
		t.Errorf("git sees changes:\n%s", status)
	}
}
