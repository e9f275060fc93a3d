package check

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// cmakeFolder is where the check builds. It is Ralph's own, so the user's build folder keeps its configuration.
const cmakeFolder = ".ralph-cmake"

const cmakeConfigure = "cmake -S . -B " + cmakeFolder

var (
	cmakeProject = regexp.MustCompile(`(?im)^\s*project\s*\(`)
	cmakeTests   = regexp.MustCompile(`(?i)enable_testing|include\s*\(\s*CTest|add_subdirectory\s*\(\s*"?tests?\b`)
	// cmakeTestOption finds the switch for the tests, which many projects have off until it is asked for.
	cmakeTestOption = regexp.MustCompile(`(?i)option\s*\(\s*((?:\w*(?:BUILD|ENABLE|WITH)|[a-z0-9]+)_(?:UNIT_?)?TEST(?:S|ING)?)\s`)
)

func cmakeCommands(p project) []string {
	lists := p.text("CMakeLists.txt")
	// Without tests of its own, CMake beside another build system only builds a part for that.
	servesAnother := p.has("pyproject.toml", "setup.py", "package.json", "Cargo.toml", "go.mod", "Makefile")
	// A Swift package's CMake files build the same code and tests again.
	if !cmakeProject.MatchString(lists) || p.has("Package.swift") || servesAnother && !cmakeTests.MatchString(lists) {
		return nil
	}
	configure := cmakeConfigure
	if option := cmakeTestOption.FindStringSubmatch(lists); option != nil {
		configure += " -D" + option[1] + "=ON"
	}
	// Visual Studio and Xcode need to be told the configuration, and other generators ignore it.
	return []string{configure + " && cmake --build " + cmakeFolder + " --config Debug && cd " + cmakeFolder + " && ctest -C Debug --output-on-failure"}
}

func (c Check) buildsWithCMake() bool { return strings.HasPrefix(c.Command, cmakeConfigure) }

// prepareBuildFolder gives a CMake check a folder that git ignores. CMake writes absolute paths into it,
// so one that was copied or moved from another place is emptied first.
func (c Check) prepareBuildFolder(root string) error {
	if !c.buildsWithCMake() {
		return nil
	}
	folder := filepath.Join(root, c.Dir, cmakeFolder)
	ignoreFile := filepath.Join(folder, ".gitignore")
	// The place is noted as a digest, since a workspace's copies have the paths in them rewritten.
	want := fmt.Sprintf("# Ralph's build folder, for the place %x.\n*\n", sha256.Sum256([]byte(folder)))
	if got, err := os.ReadFile(ignoreFile); err == nil && string(got) == want {
		return nil
	}
	if err := os.RemoveAll(folder); err != nil {
		return fmt.Errorf("empty the build folder: %w", err)
	}
	if err := os.Mkdir(folder, 0o777); err != nil {
		return fmt.Errorf("make the build folder: %w", err)
	}
	return os.WriteFile(ignoreFile, []byte(want), 0o666)
}
