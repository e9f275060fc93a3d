package copilot

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	sdk "github.com/github/copilot-sdk/go"
)

// Pinned is the version of the Copilot CLI that Ralph is tested with.
const Pinned = "1.0.102"

const npmPackage = "@github/copilot@" + Pinned

// Unusable says that there is no Copilot CLI that Ralph can work with. Install mends that.
type Unusable struct{ Why string }

func (u *Unusable) Error() string {
	return fmt.Sprintf("%s: run `npm install -g %s`, or pass --yes and Ralph installs that version into your cache folder", u.Why, npmPackage)
}

// Find returns the CLI that would be tried first.
func Find() (string, error) {
	paths, err := candidates()
	if err != nil {
		return "", err
	}
	return paths[0], nil
}

// candidates are the one that the user named, or else the one on PATH and then Ralph's own.
func candidates() (paths []string, err error) {
	if named := os.Getenv("COPILOT_CLI_PATH"); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return nil, fmt.Errorf("COPILOT_CLI_PATH names no program (%w): correct it, or unset it to use the copilot on PATH", err)
		}
		return []string{native(path)}, nil
	}
	if path, err := exec.LookPath("copilot"); err == nil {
		paths = append(paths, native(path))
	}
	if dir, err := cacheDir(); err == nil && binaryIn(dir) != "" {
		paths = append(paths, binaryIn(dir))
	}
	if len(paths) == 0 {
		return nil, &Unusable{"the Copilot CLI (copilot) was not found"}
	}
	return paths, nil
}

// native looks behind npm's launchers (a Node script, or copilot.cmd) for the program that they start.
// Starting it directly is faster, and leaves no process in between to outlive.
func native(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if ext := strings.ToLower(filepath.Ext(target)); err != nil || ext != ".js" && ext != ".cmd" {
		return path
	}
	dir := filepath.Dir(target)
	return cmp.Or(binaryIn(dir), binaryIn(filepath.Join(dir, "node_modules", "@github", "copilot")),
		binaryIn(filepath.Join(dir, "..", "..")), binaryIn(filepath.Join(dir, "..", "..", "..")), path)
}

// binaryIn is this platform's program among dir's npm packages, or "".
func binaryIn(dir string) string {
	system := strings.Replace(runtime.GOOS, "windows", "win32", 1)
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	for _, libc := range []string{"", "musl"} {
		if path, err := exec.LookPath(filepath.Join(dir, "node_modules", "@github", "copilot-"+system+libc+"-"+arch, "copilot")); err == nil {
			return path
		}
	}
	return ""
}

func cacheDir() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "ralph", "copilot-"+Pinned), err
}

// Install puts the pinned CLI into the user's cache folder with npm, unless it is there, and returns its path.
func Install(ctx context.Context) (string, error) {
	dir, err := cacheDir()
	if err != nil {
		return "", fmt.Errorf("find a folder for the Copilot CLI: %w", err)
	}
	if path := binaryIn(dir); path != "" {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	// It is installed aside and then renamed, so that an interrupted install is never taken for a whole one.
	aside, err := os.MkdirTemp(filepath.Dir(dir), "installing-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(aside)
	npm := exec.CommandContext(ctx, "npm", "install", "--prefix", aside, "--no-audit", "--no-fund", "--loglevel=error", npmPackage)
	if out, err := npm.CombinedOutput(); err != nil {
		return "", fmt.Errorf("npm could not install %s (%w): install Node.js and npm, or install Copilot another way and put it on PATH\n%s", npmPackage, err, out)
	}
	err = os.Rename(aside, dir)
	if path := binaryIn(dir); path != "" { // also when another Ralph was quicker
		return path, nil
	}
	return "", fmt.Errorf("npm left no Copilot for %s/%s in %s: remove that folder and try again (%w)", runtime.GOOS, runtime.GOARCH, dir, cmp.Or(err, os.ErrNotExist))
}

// mismatch explains a CLI that did not start, naming its version and the one that is known to work.
func mismatch(ctx context.Context, path string, cause error) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, path, "--version").Output() // without an answer the version is unknown
	version := cmp.Or(string(regexp.MustCompile(`\d+\.\d+\.\d+`).Find(out)), "unknown")
	first, _, _ := strings.Cut(cause.Error(), "\n")
	why := fmt.Sprintf("cannot talk to the Copilot CLI at %s, version %s (%s); Ralph speaks protocol %d, as version %s does",
		path, version, first, sdk.SDKProtocolVersion, Pinned)
	if os.Getenv("COPILOT_CLI_PATH") != "" {
		return fmt.Errorf("%s: run `npm install -g %s` and unset COPILOT_CLI_PATH", why, npmPackage)
	}
	return &Unusable{why}
}
