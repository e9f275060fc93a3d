package equip

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"ralph/gitops"
)

// errNoCopy marks a file that cannot be copied, while the rest of the workspace can.
var errNoCopy = errors.New("it cannot be copied")

// partialSuffix ends the name of a copy until it is whole.
const partialSuffix = ".ralph-partial"

// copier writes copies into places that are free. It is safe for concurrent use.
type copier struct {
	space  *workspace
	copies relocator
	born   time.Time
}

func (c copier) copy(j job) (record, error) {
	file := c.space.abs(j.path)
	if err := c.write(j, file); err != nil {
		return record{}, err
	}
	info, err := os.Lstat(file)
	if err != nil {
		return record{}, err
	}
	copied := record{Source: j.stamp, Copy: stampOf(info), Link: j.link, Dependencies: j.dependencies, Ignored: j.ignored}
	if j.dependencies == "" {
		copied.Digest = digest(file)
	}
	return copied, nil
}

func (c copier) write(j job, file string) error {
	if j.isLink() {
		if err := os.Symlink(j.link, file); err != nil {
			// Windows lets only some users make links.
			return fmt.Errorf("%w: %w", errNoCopy, err)
		}
		return nil
	}
	if j.dependencies != "" {
		// These are many, and one that a crash cuts short is replaced by the next call.
		return c.writeFile(j, file)
	}
	// Half a file would be taken for the workspace's own build output, or for the agent's work.
	return writeWhole(file, func(partial string) error { return c.writeFile(j, partial) })
}

// writeWhole has a file written under another name, and gives it its own name once it is complete.
func writeWhole(file string, write func(partial string) error) error {
	partial := file + partialSuffix
	_ = os.Remove(partial) // There is one only after a crash.
	if err := write(partial); err != nil {
		_ = os.Remove(partial)
		return err
	}
	return os.Rename(partial, file)
}

func (c copier) writeFile(j job, file string) error {
	if err := c.writeContent(j, file); err != nil {
		return err
	}
	return os.Chtimes(file, time.Time{}, c.timeFor(j))
}

func (c copier) writeContent(j job, file string) error {
	if !needsRewriting(*j.item) {
		return cloneFile(j.source, file, j.stamp.Mode)
	}
	data, err := os.ReadFile(j.source)
	if err != nil {
		return err
	}
	data, err = c.copies.rewrite(*j.item, data)
	if err != nil {
		return fmt.Errorf("%w: %w", errNoCopy, err)
	}
	return createFile(file, j.stamp.Mode, func(out *os.File) error {
		_, err := out.Write(data)
		return err
	})
}

// timeFor is the user's own time for a file, except where that would mislead a tool such as make.
func (c copier) timeFor(j job) time.Time {
	original := time.Unix(0, j.stamp.Time)
	if j.dependencies != "" {
		return original
	}
	// What the user may have built has to look older than every tracked file, or it would be taken as built from them.
	mayBeOutput := j.ignored && !gitops.SecretFile(j.path) || isBuildOutput(j.path)
	if mayBeOutput && original.After(c.born) {
		return c.born
	}
	// A source that replaces another has to look newer than what the workspace has built from that one.
	if !mayBeOutput && j.occupied {
		return time.Now()
	}
	return original
}

// copyFile copies to a new file. On Linux, io.Copy has the system share the blocks where the disk can.
func copyFile(from, to string, mode fs.FileMode) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	return createFile(to, mode, func(out *os.File) error {
		_, err := io.Copy(out, in)
		return err
	})
}

// createFile fails if anything is at the path, so that it never writes through a link.
func createFile(file string, mode fs.FileMode, fill func(*os.File) error) error {
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return err
	}
	defer out.Close()
	if err := fill(out); err != nil {
		return err
	}
	// The umask may have taken permissions away.
	if err := out.Chmod(mode.Perm()); err != nil {
		return err
	}
	return out.Close()
}

// digest names the content of a small regular file. It is "" for any other.
func digest(file string) string {
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestRewritten {
		return ""
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return ""
	}
	sum := sha256.Sum256(data)
	return string(sum[:16])
}

// sameContent reports false for files that are too large to compare quickly.
func sameContent(a, b string) bool {
	first := digest(a)
	return first != "" && first == digest(b)
}

// matches reports whether a file with that stamp is still the recorded copy, even if it was written again.
func (r record) matches(file string, found stamp) bool {
	if found == r.Copy {
		return true
	}
	return r.Digest != "" && found.Size == r.Copy.Size && found.Mode == r.Copy.Mode && digest(file) == r.Digest
}
