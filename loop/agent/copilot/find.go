package copilot

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// Find returns the CLI that would be tried first.
func Find() (string, error) {
	paths, err := cliCandidates()
	if err != nil {
		return "", err
	}
	return paths[0], nil
}

// cliCandidates lists the CLIs to try: the one that the user named, or else the one on PATH and then Ralph's own.
func cliCandidates() (paths []string, err error) {
	if named := os.Getenv("COPILOT_CLI_PATH"); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return nil, fmt.Errorf("COPILOT_CLI_PATH names no program (%w): correct it, or unset it to use the copilot on PATH", err)
		}
		return []string{nativeBinary(path)}, nil
	}
	if path, err := exec.LookPath("copilot"); err == nil {
		paths = append(paths, nativeBinary(path))
	}
	if dir, err := cacheDir(); err == nil && binaryIn(dir) != "" {
		paths = append(paths, binaryIn(dir))
	}
	if len(paths) == 0 {
		return nil, &Unusable{"the Copilot CLI (copilot) was not found"}
	}
	return paths, nil
}

// nativeBinary looks behind npm's launchers (a Node script, or copilot.cmd) for the program that they start.
// Starting it directly is faster, and leaves no process in between to outlive.
func nativeBinary(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	extension := strings.ToLower(filepath.Ext(target))
	if extension != ".js" && extension != ".cmd" {
		return path
	}
	// Where npm puts the platform's package depends on the system, and on whether the install is global.
	dir := filepath.Dir(target)
	for _, place := range []string{".", "node_modules/@github/copilot", "../..", "../../.."} {
		if binary := binaryIn(filepath.Join(dir, place)); binary != "" {
			return binary
		}
	}
	return path
}

// binaryIn is this platform's program among dir's npm packages, or "".
func binaryIn(dir string) string {
	system := strings.Replace(runtime.GOOS, "windows", "win32", 1)
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	for _, libc := range []string{"", "musl"} {
		platformPackage := "copilot-" + system + libc + "-" + arch
		path, err := exec.LookPath(filepath.Join(dir, "node_modules", "@github", platformPackage, "copilot"))
		if err == nil {
			return path
		}
	}
	return ""
}
