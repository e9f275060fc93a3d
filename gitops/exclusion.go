package gitops

import (
	"os"
	"path"
	"regexp"
	"strings"
)

// largeFile is the size above which a new file is not committed, unless Git LFS takes it.
const largeFile = 10 << 20

// installedNames are the folders that package managers and builds fill.
const installedNames = `(node_modules|bower_components|\.pnpm-store|\.venv|venv|site-packages|\.tox|__pycache__|` +
	`\.(pytest|mypy|ruff)_cache|\.gradle|\.next|\.nuxt|\.terraform|target/(debug|release)|(bin|obj)/(Debug|Release))`

var (
	dependencyFolder    = regexp.MustCompile(`(^|/)` + installedNames + `/`)
	endsInInstalledName = regexp.MustCompile(`(^|/)` + installedNames + `/$`)
	outputFolder        = regexp.MustCompile(`(^|/)(dist|coverage|htmlcov|\.cache|\.turbo|\.parcel-cache|[^/]+\.egg-info)/|\.(pyc|tsbuildinfo)$`)
	// These are build output in most projects, and source in some.
	likelyOutput = regexp.MustCompile(`(^|/)(build|out|bin|obj|target|vendor|tmp|_build|Pods)/|\.(o|a|so|dll|exe|class|test|out|log|tmp|swp)$|(^|/)\.(DS_Store|coverage)$`)
	// A test's data may imitate any folder of a tool's.
	fixtureFolder = regexp.MustCompile(`(^|/)(testdata|fixtures?|__fixtures__)/(.*/)?node_modules/$`)
)

// Regenerated reports whether a path is installed or built, so that its loss is none.
// What git tracks is only taken for that where the folder's name leaves no doubt.
func Regenerated(path string, tracked bool) bool {
	return dependencyFolder.MatchString(path) || outputFolder.MatchString(path) || !tracked && likelyOutput.MatchString(path)
}

// Exclusion is a new file, or a folder of them, that no commit takes in.
type Exclusion struct {
	Path string
	Why  Reason
}

// Reason is why something stays out of commits, as a clause for people.
type Reason string

// The reasons.
const (
	Installed    Reason = "it is a dependency or cache folder"
	TooLarge     Reason = "it is larger than 10 MB"
	HoldsSecret  Reason = "it holds a secret"
	OtherHistory Reason = "its changes belong to another repository"
)

// IsForContent reports whether it is a file that might have been meant for the commit, but for what it holds.
func (e Exclusion) IsForContent() bool { return e.Why == TooLarge || e.Why == HoldsSecret }

// exclusion reports whether a file that the commit head lacks must stay out of commits, and why.
func (w *WorkTree) exclusion(head, name string) (Exclusion, bool) {
	if folder := w.installedFolder(head, name); folder != "" {
		return Exclusion{Path: folder, Why: Installed}, true
	}
	info, err := os.Lstat(w.Abs(name))
	if err != nil || info.IsDir() {
		return Exclusion{}, false
	}
	if w.namesSecret(head, name) {
		return Exclusion{Path: name, Why: HoldsSecret}, true
	}
	if !info.Mode().IsRegular() {
		return Exclusion{}, false
	}
	if info.Size() > largeFile {
		return Exclusion{Path: name, Why: TooLarge}, !w.storedInLFS(name)
	}
	data, _ := os.ReadFile(w.Abs(name)) // Git reports an unreadable file when it stages it.
	return Exclusion{Path: name, Why: HoldsSecret}, w.holdsSecret(name, string(data))
}

// namesSecret reports whether a secret is in a new file's path, or in its target if it is a link. A folder that is committed already gives nothing away.
func (w *WorkTree) namesSecret(head, name string) bool {
	target, _ := os.Readlink(w.Abs(name)) // Only a link has one.
	if w.IsSecret(path.Base(name) + "\n" + target) {
		return true
	}
	return w.IsSecret(path.Dir(name)) && !w.Has(head, path.Dir(name))
}

// installedFolder is the folder of a package manager or a build that a file lies in, or "".
// A folder of sources may have the same name, so where the name is an everyday word the tool's own mark has to be there.
func (w *WorkTree) installedFolder(head, name string) string {
	for end := range len(name) {
		if name[end] != '/' {
			continue
		}
		folder := name[:end+1]
		if w.isInstalled(folder) && !w.Has(head, name[:end]) {
			return folder
		}
	}
	return ""
}

func (w *WorkTree) isInstalled(folder string) bool {
	dir := strings.TrimSuffix(folder, "/")
	switch {
	case exists(w.Abs(folder + "pyvenv.cfg")):
		return true
	case !endsInInstalledName.MatchString(folder), path.Base(dir) == "venv", fixtureFolder.MatchString(folder):
		return false
	case path.Base(dir) == "debug", path.Base(dir) == "release":
		return exists(w.Abs(folder + ".fingerprint"))
	}
	return true
}

func (w *WorkTree) storedInLFS(name string) bool {
	filter, err := w.git("check-attr", "filter", "--", name)
	return err == nil && strings.HasSuffix(filter, ": lfs")
}

func (w *WorkTree) holdsSecret(name, text string) bool {
	return holdsCredential(name, text) || w.IsSecret(text)
}

// GainsSecret reports whether a change between two trees brings a secret into a file that had none.
func (w *WorkTree) GainsSecret(from, to string, change Change) (bool, error) {
	info, err := os.Lstat(w.Abs(change.Path))
	if err != nil || !info.Mode().IsRegular() || info.Size() > largeFile || change.Status != Modified {
		return false, nil //nolint:nilerr // A file that is gone holds nothing.
	}
	after, err := w.File(to, change.Path)
	if err != nil || !w.holdsSecret(change.Path, after) {
		return false, err
	}
	before, err := w.File(from, change.Path)
	return !w.holdsSecret(change.Path, before), err
}
