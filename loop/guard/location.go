package guard

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// place is where a path lies.
type place int

const (
	inside place = iota
	inGit
	scratch
	outside
)

// locate says where a path lies, and gives it from the workspace's root if it is inside, and in full otherwise.
// It follows the links among the path's folders. With followLast it follows the last part too, as a write does.
func (g *Guard) locate(path string, followLast bool) (rel string, p place) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(g.Work.Root, path)
	}
	if strings.HasPrefix(filepath.ToSlash(path), "/dev/") {
		return path, scratch
	}
	if followLast {
		path = resolve(path)
	} else {
		path = filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
	}
	switch {
	case within(g.Work.CommonDir, path), within(g.Work.Abs(".git"), path) && !g.Isolated:
		return path, inGit
	case within(g.Work.Root, path):
		return strings.TrimPrefix(filepath.ToSlash(path[len(g.Work.Root):]), "/"), inside
	case g.isScratch(path):
		return path, scratch
	}
	return path, outside
}

// isScratch allows temporary and cache folders, but not the one among them that holds the project or the user's home.
func (g *Guard) isScratch(path string) bool {
	home, _ := os.UserHomeDir() // A folder that is not known is "", and nothing lies within that.
	cache, _ := os.UserCacheDir()
	for _, dir := range []string{os.TempDir(), "/tmp", "/var/tmp", cache, filepath.Join(home, ".copilot", "session-state")} {
		dir = resolve(dir)
		if !within(dir, path) || len(path) == len(dir) {
			continue
		}
		first, _, _ := strings.Cut(path[len(dir)+1:], string(filepath.Separator))
		top := filepath.Join(dir, first)
		if !within(top, g.Home) && !within(top, g.Work.Root) && !within(top, resolve(home)) {
			return true
		}
	}
	return false
}

// resolve follows the links in as much of the path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(resolve(dir), filepath.Base(path))
	}
	return path
}

// within reports whether the path is the folder or lies below it.
func within(dir, path string) bool {
	dir += string(filepath.Separator)
	path += string(filepath.Separator)
	// The file systems of macOS and Windows ignore letter case by default.
	if runtime.GOOS != "linux" {
		dir = strings.ToLower(dir)
		path = strings.ToLower(path)
	}
	return filepath.IsAbs(dir) && strings.HasPrefix(path, dir)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
