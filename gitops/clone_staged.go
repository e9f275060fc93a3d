package gitops

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Three kinds of change cannot be seen in the files alone: a new file that git ignores, an ignored file that is
// no longer to be tracked, and the commit of a submodule that is not checked out. Only an index holds them.

// TakeStaged gives Ralph's index those changes since base, as the agent has staged or committed them.
func (c *Clone) TakeStaged(base string) error {
	agentsIndex := filepath.Join(c.agent.GitDir, "index")
	if !differsFromItsOriginal(agentsIndex, filepath.Join(c.Files.GitDir, "index")) {
		return nil
	}
	raw, err := c.Files.run(call{args: []string{"diff-index", "--cached", "-z", "--no-renames", "--ignore-submodules=none", base}, index: agentsIndex})
	if err != nil {
		return nil //nolint:nilerr // The agent may ruin its own index, and its files still count.
	}
	return c.stageUnseen(base, raw)
}

// Unstage leaves the work between two commits, which the files hold, unstaged. Only those changes stay in Ralph's index.
func (c *Clone) Unstage(base, work string) error {
	raw, err := c.Files.git("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", base, work)
	if err != nil {
		return err
	}
	return c.stageUnseen(base, raw)
}

// differsFromItsOriginal reports whether an index exists, and is other than copyIndex has left it.
func differsFromItsOriginal(index, original string) bool {
	now, err := os.Stat(index)
	if err != nil {
		return false
	}
	was, err := os.Stat(original)
	return err != nil || now.Size() != was.Size() || !now.ModTime().Equal(was.ModTime())
}

// stageUnseen makes Ralph's index hold base, with those of the changes in a raw diff that the files do not show.
func (c *Clone) stageUnseen(base, raw string) error {
	var submodules, added, removed []string
	for record := range slices.Chunk(splitNUL(raw), 2) {
		// The header is ":OLD_MODE NEW_MODE OLD_ID NEW_ID LETTER".
		header := strings.Fields(record[0])
		mode, id, letter := header[1], header[3], header[4]
		path := record[1]
		info, err := os.Lstat(c.Files.Abs(path))
		switch {
		case err != nil || c.Files.StaysOut(path):
		case mode == submoduleMode:
			if info.IsDir() && !exists(c.Files.Abs(path+"/.git")) {
				submodules = append(submodules, mode+" "+id+"\t"+path)
			}
		case info.IsDir():
		case letter == "A":
			added = append(added, path)
		case letter == "D":
			removed = append(removed, path)
		}
	}
	added, err := c.Files.matchingIgnoreRules(added)
	if err != nil {
		return err
	}
	removed, err = c.Files.matchingIgnoreRules(removed)
	if err != nil {
		return err
	}
	if err := c.Files.Stage(base); err != nil {
		return err
	}
	if err := c.Files.update("", added, removed); err != nil {
		return err
	}
	if len(submodules) == 0 {
		return nil
	}
	_, err = c.Files.run(call{args: []string{"update-index", "-z", "--index-info"}, stdin: joinNUL(submodules)})
	return err
}
