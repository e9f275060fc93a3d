package equip

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// cloneFile copies to a new file, which shares the original's blocks until one of them is written, if the disk can do that.
func cloneFile(from, to string, mode fs.FileMode) error {
	if err := unix.Clonefile(from, to, unix.CLONE_NOFOLLOW); err != nil {
		return copyFile(from, to, mode)
	}
	return os.Chmod(to, mode.Perm())
}
