package gitops

import (
	"io"
	"os"
	"path"
	"regexp"
	"strings"
)

// largeFile is the size above which a new file is not committed, unless Git LFS takes it.
const largeFile = 10 << 20

var (
	dependencyFolder = regexp.MustCompile(`^(.*?/)??(node_modules|bower_components|\.pnpm-store|\.venv|venv|site-packages|\.tox|__pycache__|` +
		`\.(pytest|mypy|ruff)_cache|\.gradle|\.next|\.nuxt|\.terraform|target/(debug|release)|(bin|obj)/(Debug|Release))/`)
	outputFolder = regexp.MustCompile(`(^|/)(dist|coverage|htmlcov|\.cache|\.turbo|\.parcel-cache|[^/]+\.egg-info)/|\.(pyc|tsbuildinfo)$`)
	// These are build output in most projects, and source in some.
	likelyOutput = regexp.MustCompile(`(^|/)(build|out|bin|obj|target|vendor|tmp|_build|Pods)/|\.(o|a|so|dll|exe|class|test|out|log|tmp|swp)$|(^|/)\.(DS_Store|coverage)$`)

	secretName  = regexp.MustCompile(`(?i)^(\.env(\..+)?|.+\.env|\.envrc|\.netrc|\.pgpass|\.pypirc|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)|(credentials|secrets?)(\.(json|ya?ml|toml))?|.+\.(key|p12|pfx|jks|keystore))$`)
	exampleName = regexp.MustCompile(`(?i)example|sample|template|\.dist$|\.defaults?$|\.(ts|js|mjs|go|py|md)$`)
	secretText  = regexp.MustCompile(`(?m)^-----BEGIN [A-Z ]*PRIVATE KEY|"private_key": *"-----BEGIN|_authToken=[^$\s]|\b(gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{60,}|sk-ant-[\w-]{60,})`)
)

// Regenerated reports whether a path is installed or built, so that its loss is none.
// What git tracks is only taken for that where the folder's name leaves no doubt.
func Regenerated(path string, tracked bool) bool {
	return dependencyFolder.MatchString(path) || outputFolder.MatchString(path) || !tracked && likelyOutput.MatchString(path)
}

// SecretFile reports whether a file's name says that it holds secrets.
func SecretFile(name string) bool {
	base := path.Base(name)
	return secretName.MatchString(base) && !exampleName.MatchString(base)
}

// Exclusion is a new file, or a folder of them, that no commit takes in.
type Exclusion struct{ Path, Why string }

// exclusion reports whether a new file must stay out of commits, and why.
func (w *WorkTree) exclusion(name string) (Exclusion, bool) {
	if folder := dependencyFolder.FindString(name); folder != "" {
		return Exclusion{Path: folder, Why: "it is a dependency or cache folder"}, true
	}
	info, err := os.Lstat(w.Abs(name))
	if err != nil || !info.Mode().IsRegular() {
		return Exclusion{}, false
	}
	if info.Size() > largeFile {
		return Exclusion{Path: name, Why: "it is larger than 10 MB"}, !w.storedInLFS(name)
	}
	return Exclusion{Path: name, Why: "it looks like a secret"}, SecretFile(name) || w.holdsSecret(name)
}

func (w *WorkTree) storedInLFS(name string) bool {
	filter, err := w.git("check-attr", "filter", "--", name)
	return err == nil && strings.HasSuffix(filter, ": lfs")
}

func (w *WorkTree) holdsSecret(name string) bool {
	// A file that holds a key or a token is short, so only the start is read.
	const start = 16 << 10
	file, err := os.Open(w.Abs(name))
	if err != nil {
		return false
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, start)) // Git reports an unreadable file when it stages it.
	return secretText.Match(data) || w.IsSecret(string(data))
}
