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
	"slices"
	"strconv"
	"strings"
	"time"

	sdk "github.com/github/copilot-sdk/go"
)

// Pinned is the version of the Copilot CLI that Ralph is tested with.
const Pinned = "1.0.102"

// oldest is the first version that is known to do all that Ralph relies on. Version 1.0.92 does not resolve an organisation's
// policy for a folder or add path-specific instructions, and 1.0.70 even calls the model again after finish_task.
const oldest = "1.0.102"

var versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+`)

// isTooOld is false for a version that it cannot read, such as that of a build from source.
func isTooOld(version string) bool {
	numbers := func(version string) []int {
		return mapped(strings.Split(versionNumber.FindString(version), "."), func(part string) int {
			number, _ := strconv.Atoi(part) // The pattern lets only digits through.
			return number
		})
	}
	return versionNumber.MatchString(version) && slices.Compare(numbers(version), numbers(oldest)) < 0
}

const npmPackage = "@github/copilot@" + Pinned

// Unusable says that there is no Copilot CLI that Ralph can work with. Install mends that.
type Unusable struct{ Why string }

func (u *Unusable) Error() string {
	return fmt.Sprintf("%s: run `npm install -g %s`, or pass --yes and Ralph installs that version into your cache folder", u.Why, npmPackage)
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
		return "", fmt.Errorf("make a folder for the Copilot CLI: %w", err)
	}
	// It is installed aside and then renamed, so that an interrupted install is never taken for a whole one.
	aside, err := os.MkdirTemp(filepath.Dir(dir), "installing-")
	if err != nil {
		return "", fmt.Errorf("make a folder for the Copilot CLI: %w", err)
	}
	defer os.RemoveAll(aside)
	npm := exec.CommandContext(ctx, "npm", "install", "--prefix", aside, "--no-audit", "--no-fund", "--loglevel=error", npmPackage)
	if out, err := npm.CombinedOutput(); err != nil {
		return "", fmt.Errorf("npm could not install %s (%w): install Node.js and npm, or install Copilot another way and put it on PATH\n%s", npmPackage, err, out)
	}
	// The rename fails if another Ralph was quicker, whose install is then as good as this one.
	err = os.Rename(aside, dir)
	if path := binaryIn(dir); path != "" {
		return path, nil
	}
	return "", fmt.Errorf("npm left no Copilot for %s/%s in %s: remove that folder and try again (%w)", runtime.GOOS, runtime.GOARCH, dir, cmp.Or(err, os.ErrNotExist))
}

// explainFailedStart explains a CLI that did not start, naming its version and the one that is known to work.
func explainFailedStart(ctx context.Context, path string, cause error) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, path, "--version").Output() // Without an answer the version is unknown.
	version := cmp.Or(string(versionNumber.Find(out)), "unknown")
	first, _, _ := strings.Cut(cause.Error(), "\n")
	why := fmt.Sprintf("cannot talk to the Copilot CLI at %s, version %s (%s); Ralph speaks protocol %d, as version %s does",
		path, version, first, sdk.SDKProtocolVersion, Pinned)
	return unusable(why)
}

// unusable is an *Unusable, unless the user has named the CLI, so that installing another would not help.
func unusable(why string) error {
	if os.Getenv("COPILOT_CLI_PATH") != "" {
		return fmt.Errorf("%s: run `npm install -g %s` and unset COPILOT_CLI_PATH", why, npmPackage)
	}
	return &Unusable{why}
}
