package gitops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Clone is a copy of a project's files, somewhere else, with two git directories over it.
//
// The agent's is the .git among the files. It borrows the user's objects, and shares nothing else: it has its own
// refs, stash and index, and no remote. So the agent may commit, stash and reset as it likes, and nothing depends on that.
//
// Ralph's lies outside the files. It belongs to the user's repository, as a linked worktree's does, so
// a snapshot is in the user's objects at once. Git has no list of it, so no command of the user's sees it.
type Clone struct {
	// Files are the files as Ralph's git directory sees them. Its HEAD is always detached.
	Files *WorkTree
	home  *Repo
	agent *Repo
}

// plainIndex keeps an index to one file that holds every path, so that it can be copied from one git directory to the other.
var plainIndex = []string{"core.splitIndex=false", "core.sparseCheckout=false", "index.sparse=false", "core.fsmonitor=false", "core.untrackedCache=false"}

// OpenClone opens the clone whose files are at root, and whose git directory for Ralph is gitDir. It writes nothing.
func OpenClone(home *Repo, root, gitDir string, vault Vault) *Clone {
	view := &Repo{
		Root:      root,
		GitDir:    gitDir,
		CommonDir: home.CommonDir,
		Intercept: home.Intercept,
		Hidden:    home.Hidden,
		env:       []string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + root},
		config:    append([]string{"checkout.workers=0"}, plainIndex...),
	}
	view.objects.repo = view
	agentDir := filepath.Join(root, ".git")
	agent := &Repo{Root: root, GitDir: agentDir, CommonDir: agentDir, Intercept: home.Intercept, Hidden: home.Hidden}
	return &Clone{Files: NewWorkTree(view, "", vault), home: home, agent: agent}
}

// Close ends the process that reads history.
func (c *Clone) Close() { c.Files.Close() }

// Create writes the files of a commit into a clone that has none yet.
// LFS files are written as pointers, since git-lfs would download those that the user does not have.
func (c *Clone) Create(commit string) error {
	if err := os.MkdirAll(c.Files.Root, 0o755); err != nil {
		return err
	}
	if err := c.MeasureFrom(commit); err != nil {
		return err
	}
	_, err := c.Files.run(call{args: []string{"read-tree", "--reset", "-u", "--no-recurse-submodules", commit}, config: keepLFSPointers})
	return err
}

// MeasureFrom puts Ralph's HEAD at a commit. It touches neither a file nor the index.
func (c *Clone) MeasureFrom(commit string) error {
	// Only Ralph uses this git directory, and one process at a time, so a lock in it is left from a crash.
	if err := removeIfThere(filepath.Join(c.Files.GitDir, "index.lock")); err != nil {
		return err
	}
	return writeFiles(c.Files.GitDir, map[string]string{"HEAD": commit + "\n", "commondir": c.home.CommonDir + "\n"})
}

// Reindex has Ralph's index list a commit, and changes no file. The next snapshot reads every file again.
func (c *Clone) Reindex(commit string) error {
	_, err := c.Files.run(call{args: []string{"read-tree", commit}})
	return err
}

func writeFiles(dir string, texts map[string]string) error {
	for name, text := range texts {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		// The agent may have made it a link, and writing through that would change a file elsewhere.
		if err := os.RemoveAll(path); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// leftovers are what an agent may have left in its git directory that would mislead the next command.
var leftovers = []string{
	"refs/heads", "commondir", "config.worktree", "index", "index.lock", "HEAD.lock", "hooks",
	"MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply", "sequencer",
}

// ResetAgentsGit makes the agent's git directory what a fresh clone's would be, with the branch at head and Ralph's index.
// The agent's objects, its stash and its submodules stay. Whatever else it has done to the directory, such as to a hook, is undone.
func (c *Clone) ResetAgentsGit(template *CloneTemplate, branch, head string) error {
	dir := c.agent.GitDir
	if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
		if err := os.Remove(dir); err != nil {
			return err
		}
	}
	for _, name := range leftovers {
		if err := os.RemoveAll(filepath.Join(dir, filepath.FromSlash(name))); err != nil {
			return err
		}
	}
	if err := template.writeTo(dir); err != nil {
		return fmt.Errorf("set up the workspace's git directory: %w", err)
	}
	if err := writeFiles(dir, map[string]string{"HEAD": "ref: " + heads + branch + "\n", heads + branch: head + "\n"}); err != nil {
		return err
	}
	return copyIndex(filepath.Join(c.Files.GitDir, "index"), filepath.Join(dir, "index"))
}

// DropStash forgets the agent's stash, so that a later task cannot pop it by mistake.
func (c *Clone) DropStash() error {
	for _, name := range []string{"refs/stash", "logs/refs/stash"} {
		if err := removeIfThere(filepath.Join(c.agent.GitDir, filepath.FromSlash(name))); err != nil {
			return err
		}
	}
	return nil
}

// CloneCommit describes a commit to make in a clone.
type CloneCommit struct {
	Template       *CloneTemplate
	Branch, Parent string
	// Merged is the second parent of a merge, or "".
	Merged string
	// Tree is what it holds, but for Paths, which are taken as they are among the files.
	Tree    string
	Paths   []string
	Message string
}

// Commit is plain `git commit` in the agent's git directory, freshly reset, with the user's hooks and signing. The hooks may
// run the agent's code, and so see none of the user's refs. The commit is then copied to the user's objects, and is on
// none of their branches yet. The error is a *Refusal when a hook said no.
func (c *Clone) Commit(ctx context.Context, commit CloneCommit) (Commit, error) {
	if err := c.Files.stageWith(commit.Tree, commit.Paths); err != nil {
		return Commit{}, err
	}
	if err := c.ResetAgentsGit(commit.Template, commit.Branch, commit.Parent); err != nil {
		return Commit{}, err
	}
	if commit.Merged != "" {
		// Without no-ff, git would drop a parent that the other one has in its history.
		if err := writeFiles(c.agent.GitDir, map[string]string{"MERGE_HEAD": commit.Merged + "\n", "MERGE_MODE": "no-ff"}); err != nil {
			return Commit{}, err
		}
		// After a hook's refusal, the agent must not find itself in the middle of a merge.
		defer os.Remove(filepath.Join(c.agent.GitDir, "MERGE_HEAD"))
	}
	if err := c.agent.commitStaged(ctx, commit.Message); err != nil {
		return Commit{}, err
	}
	written, err := os.ReadFile(filepath.Join(c.agent.GitDir, filepath.FromSlash(heads+commit.Branch)))
	if err != nil {
		return Commit{}, fmt.Errorf("find the new commit: %w", err)
	}
	id := strings.TrimSpace(string(written))
	if err := c.sendHome(id, commit.Parent); err != nil {
		return Commit{}, fmt.Errorf("copy the commit out of the workspace: %w", err)
	}
	return c.home.ReadCommit(id)
}

// sendHome copies the objects that are new since parent into the user's repository.
func (c *Clone) sendHome(commit, parent string) error {
	pack, err := c.agent.do(context.Background(), call{
		args:  []string{"pack-objects", "--revs", "--local", "--quiet", "--window=0", "--stdout"},
		stdin: commit + "\n^" + parent + "\n",
	})
	if err != nil {
		return err
	}
	_, err = c.home.run(call{args: []string{"unpack-objects", "-q"}, stdin: pack})
	return err
}

// AdoptCommit puts Ralph's HEAD at the commit that Commit has just made. The index that git
// has refreshed for it comes along, which spares the next snapshot from reading those files again.
func (c *Clone) AdoptCommit(commit string) error {
	if err := c.AdoptIndex(); err != nil {
		return err
	}
	return c.MeasureFrom(commit)
}

// AdoptIndex gives Ralph the index of the agent's git directory. No agent may have worked there since ResetAgentsGit.
func (c *Clone) AdoptIndex() error {
	err := copyIndex(filepath.Join(c.agent.GitDir, "index"), filepath.Join(c.Files.GitDir, "index"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// RemoveLinkedWorktree deletes one of git's own linked worktrees, whose files are saved.
// The first release worked in those, and a run that it has stored may still have one.
func (r *Repo) RemoveLinkedWorktree(saved Saved, dir string) error {
	if err := saved.check(); err != nil {
		return err
	}
	return r.all([]string{"worktree", "remove", "--force", "--force", dir})
}
