package check

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"ralph/config"
)

// install puts programs that do nothing on the PATH, which then has nothing else but git.
func install(t *testing.T, programs ...string) {
	t.Helper()
	git, err := exec.LookPath("git")
	must(t, err)
	bin := t.TempDir()
	must(t, os.Symlink(git, filepath.Join(bin, filepath.Base(git))))
	for _, program := range programs {
		if runtime.GOOS == "windows" {
			program += ".bat"
		}
		must(t, os.WriteFile(filepath.Join(bin, program), []byte("#!/bin/sh\n"), 0o755))
	}
	t.Setenv("PATH", bin)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func names(checks []Check) string {
	var all []string
	for _, c := range checks {
		all = append(all, c.Name)
	}
	return strings.Join(all, "; ")
}

// expectation is the names of the checks that a project's files call for.
type expectation struct {
	files
	want string
}

func expectChecks(t *testing.T, cases []expectation) {
	t.Helper()
	install(t, strings.Fields("go npm pnpm cargo make mvn gradle just task ruff mypy tox uv")...)
	for _, c := range cases {
		if got := names(Find(folder(t, c.files), "", &config.Settings{})); got != c.want {
			t.Errorf("%q:\n got %q\nwant %q", c.files, got, c.want)
		}
	}
}

func packageWith(scripts string) string { return `{"scripts": {` + scripts + `}}` }

// goModuleWith is a Go module that has one more file.
func goModuleWith(name, text string) files { return files{"go.mod": "", "a.go": "", name: text} }

const goChecks = "go vet ./...; go test ./..."

func TestEachEcosystemHasItsChecks(t *testing.T) {
	expectChecks(t, []expectation{
		{files{"pom.xml": ""}, "mvn -B test"},
		{files{"pom.xml": "", "mvnw": "", "build.gradle": ""}, "bash ./mvnw -B test"},
		{files{"build.gradle.kts": ""}, "gradle test"},
		{files{"build.gradle.kts": `kotlin("multiplatform")`}, "gradle check"},
		{files{"composer.json": packageWith(`"test": ["@unit"], "unit": "phpunit"`)}, "composer test"},
		{files{"composer.json": "{}", "phpunit.xml.dist": ""}, "php vendor/bin/phpunit"},
		{files{"composer.json": "{}"}, ""},
		{files{"Gemfile": "", "spec/a_spec.rb": "", "Rakefile": "task test: :spec"}, "bundle exec rspec"},
		{files{"Gemfile": "", "Rakefile": "", "tasks/test.rake": "Rake::TestTask.new"}, "bundle exec rake test"},
		{files{"Gemfile": "", "bin/rails": "", "test/models/a_test.rb": ""}, "bundle exec rails test"},
		{files{"Gemfile": "gem 'jekyll'"}, ""},
		{files{"mix.exs": ""}, "mix test"},
		{files{"deno.jsonc": `{/* mine */ "tasks": {"test": {"command": "deno test"}}}`}, "deno task test"},
		{files{"deno.json": "{}", "a_test.ts": ""}, "deno test --allow-all"},
		{files{"CMakeLists.txt": "project(a)"}, "cmake"},
		{files{"CMakeLists.txt": "add_library(a a.c)"}, ""},
		{files{"Package.swift": ".testTarget(", "CMakeLists.txt": "project(a)\nenable_testing()"}, "swift test"},
		{files{"Package.swift": ""}, "swift build"},
		{files{"pubspec.yaml": "", "test/a_test.dart": ""}, "dart analyze; dart test"},
		{files{"pubspec.yaml": "sdk: flutter", "lib/a.dart": "", "android/settings.gradle": ""}, "flutter analyze"},
		{files{"justfile": "lint file:\n  a\n[confirm]\ncheck:\n  b\r\n@test *flags:\r\n  c\r\n"}, "just test"},
		{files{"Taskfile.yml": "tasks:\n  lint: a\n  check: {cmd: b, prompt: Sure}\n  test: [c]"}, "task lint; task test"},
		{files{"pyproject.toml": "[tool.ruff.lint]\n[tool.mypy]\nfiles = ['a']"}, "ruff check --no-fix; mypy"},
		{files{"mypy.ini": "[mypy]\n[other]\nfiles = a", "src/a.py": "", "uv.lock": "\nname = \"mypy\""}, "uv run mypy src"},
		{files{"tox.ini": "[testenv]\ncommands = ./runtests.py"}, "tox -e py"},
		{files{"tox.ini": "[flake8]"}, ""},
	})
}

func TestProjectsInSubfoldersAreFound(t *testing.T) {
	jest := packageWith(`"test": "jest"`)
	expectChecks(t, []expectation{
		{files{"backend/pom.xml": "", "frontend/package.json": jest}, "backend: mvn -B test; frontend: npm test"},
		{goModuleWith("apps/web/package.json", jest), goChecks + "; apps/web: npm test"},
		{files{"go.mod": "", "a.go": "", "go.work": "use ./b", "b/go.mod": "", "b/b.go": ""}, goChecks + "; b: go vet ./...; b: go test ./..."},
		{files{"package.json": "{}", "pnpm-lock.yaml": "", "pnpm-workspace.yaml": "packages: [apps/*]", "apps/a/package.json": jest}, "apps/a: pnpm test"},
		{files{"Cargo.toml": "[package]\n[workspace]", "a/Cargo.toml": ""}, "cargo test --quiet; a: cargo test --quiet"},
		{files{"pom.xml": "<module>ab</module>", "a/pom.xml": ""}, "mvn -B test; a: mvn -B test"},
		{files{"examples/a/pom.xml": "", "a/testdata/pom.xml": "", "node_modules/a/pom.xml": "", "docs/pom.xml": "", ".cache/pom.xml": "", "third_party/pom.xml": ""}, ""},
		{files{"clone/.git": "", "clone/a/pom.xml": "", "a/b/c/d/pom.xml": "", "tools/go.mod": "", "tools/tools.go": "//go:build tools"}, ""},
	})
}

func TestASubfoldersCheckIsLimitedToItsFolder(t *testing.T) {
	c := Find(folder(t, files{"[api]/pom.xml": ""}), "", &config.Settings{})[0]
	if c.Dir != "[api]" || !c.Covers([]string{"[api]/src/A.java"}) || c.Covers([]string{"README.md", "web/[api]/a.js"}) {
		t.Errorf("got %+v", c)
	}
}

func TestAnIgnoredFolderHoldsNoProject(t *testing.T) {
	root := folder(t, files{".gitignore": "scratch/", "scratch/pom.xml": "", "api/pom.xml": ""})
	must(t, exec.Command("git", "init", "--quiet", root).Run())
	if got := names(Find(root, "", &config.Settings{})); got != "api: mvn -B test" {
		t.Errorf("got %q", got)
	}
}

func TestARunInASubfolderLeavesTheOthersAlone(t *testing.T) {
	root := folder(t, files{"api/pom.xml": "", "api/src/ruff.toml": "", "web/mix.exs": ""})
	if got := names(Find(root, "api/src", &config.Settings{})); got != "mvn -B test" {
		t.Errorf("got %q", got)
	}
}

func TestNothingRunsTwice(t *testing.T) {
	jest := packageWith(`"test": "jest"`)
	workspace := func(test string) string { return `{"workspaces": ["a", "b"], "scripts": {"test": "` + test + `"}}` }
	expectChecks(t, []expectation{
		{goModuleWith("Makefile", "test:\n\tgo test ./..."), "go vet ./...; make test"},
		{goModuleWith("Makefile", "test:\n\tgo test"), goChecks},
		{goModuleWith("Makefile", "GO ?= go\nALL = $(shell go list ./...)\ntest: vet\n\t@$(GO) test -race -timeout 1m $(ALL)\nvet:\n\tgo vet ./..."), "make test"},
		{goModuleWith("justfile", "test *args: lint\n  go test {{args}} ./...\nlint:\n  go vet ./..."), "just test"},
		{goModuleWith("Taskfile.yml", "tasks:\n  test:\n    deps: [vet]\n    cmds: ['go test ./... {{.CLI_ARGS}}']\n  vet: go vet ./..."), "task test"},
		{files{"Makefile": "check: lint test\nlint:\n\ta\ntest:\n\tb"}, "make check"},
		{files{"Makefile": "check: test\ntest: check\n\tb"}, "make test"},
		{files{"package.json": packageWith(`"lint": "eslint .", "pretest": "npm run lint", "test": "jest"`)}, "npm test"},
		{files{"package.json": packageWith(`"lint": "eslint .", "pretest": "eslint .", "test": "jest"`)}, "npm test"},
		{files{"package.json": packageWith(`"lint": "eslint .", "test": "npm run -s lint && jest"`)}, "npm test"},
		{files{"package.json": jest, "Makefile": "test:\n\tnpx jest"}, "make test"},
		{files{"pom.xml": "", "Makefile": "test:\n\t./mvnw clean verify"}, "make test"},
		{files{"pytest.ini": "", "tests/test_a.py": "", "tox.ini": "[testenv]\ncommands = pytest", "Makefile": "test:\n\tpytest -x tests/"}, "make test"},
		{files{"Makefile": "test:\n\tcd web && npm test\n\t$(MAKE) -C api test", "web/package.json": jest, "api/Makefile": "test:\n\ta"}, "make test"},
		{files{"Makefile": "test:\n\tfor d in api; do $(MAKE) -C $$d test; done", "api/Makefile": "test:\n\ta"}, "make test"},
		{files{"package.json": workspace("npm test --workspaces --if-present"), "a/package.json": jest, "b/package.json": jest}, "npm test"},
		{files{"package.json": workspace("turbo run test"), "a/package.json": jest}, "npm test"},
		{files{"package.json": workspace("npm test -w a"), "a/package.json": jest, "b/package.json": jest}, "npm test; b: npm test"},
		{files{"package.json": workspace("jest"), "a/package.json": jest, "b/package.json": packageWith(`"test": "mocha"`)}, "npm test; b: npm test"},
		{files{"Cargo.toml": "[workspace]\nexclude = ['b']", "a/Cargo.toml": "", "b/Cargo.toml": ""}, "cargo test --quiet; b: cargo test --quiet"},
		{files{"pom.xml": "<module>a</module>", "a/pom.xml": "<module>b</module>", "a/b/pom.xml": ""}, "mvn -B test"},
		{files{"settings.gradle": "", "a/build.gradle": "", "a/src/A.java": ""}, "gradle test"},
	})
}

func TestAWrapperThatDoesLessReplacesNothing(t *testing.T) {
	var cases []expectation
	for _, recipe := range []string{
		"\tgo test -short ./...", "\tgo test -run Fast ./...", "\t-go test -race ./...", "\tgo test ./... || true", "\tgo test ./... | tee log",
		"\tgo test -race ./api/...", "\tcd api && go test ./...", "ifdef ALL\n\tgo test ./...\nendif",
	} {
		cases = append(cases, expectation{goModuleWith("Makefile", "test:\n\t./more\n"+recipe), goChecks + "; make test"})
	}
	cases = append(cases, expectation{files{"package.json": packageWith(`"test": "jest"`), "Makefile": "test:\n\tnpm test -- unit"}, "npm test; make test"})
	expectChecks(t, cases)
}

func TestSkippingAWrapperBringsBackWhatItWraps(t *testing.T) {
	root := folder(t, goModuleWith("Makefile", "test:\n\tgo test ./..."))
	if got := names(Find(root, "", &config.Settings{SkipChecks: []string{"make test"}})); got != goChecks {
		t.Errorf("got %q", got)
	}
}

func TestACheckThatWouldDoHarmIsLeftOut(t *testing.T) {
	for script, harms := range map[string]bool{
		"eslint --fix .": true, "prettier -w .": true, "jest --watch": true, "tsc -w": true, "jest -u": true, "cargo fmt": true,
		"jest && npm publish": true, "npm i -g jest": true, "sudo a": true, "./scripts/deploy.sh": true, "npm run other": true, "go install a@latest": true,
		"jest --watchAll=false": false, "cargo fmt -- --check": false, "cargo test --release": false, "pytest tests/deploy": false, "echo use --fix && jest": false,
	} {
		root := folder(t, files{"package.json": packageWith(`"other": "black .", "test": "` + script + `"`)})
		found := Search{Root: root, Settings: &config.Settings{}}.Run()
		if (len(found.LeftOut) == 1) != harms || (len(found.Checks) == 0) != harms {
			t.Errorf("%s: runs %q, and leaves out %d", script, names(found.Checks), len(found.LeftOut))
		}
	}
}

func TestHarmInAWorkspacesMemberIsSeenFromItsRoot(t *testing.T) {
	expectChecks(t, []expectation{{files{
		"package.json":   `{"workspaces": ["a"], "scripts": {"lint": "npm run --workspace @my/web lint"}}`,
		"a/package.json": `{"name": "@my/web", "scripts": {"lint": "biome check --write"}}`,
	}, ""}})
}

func TestOnlyAMainRunnerHasToBeInstalled(t *testing.T) {
	install(t, "go", "npm")
	for _, c := range []expectation{
		{files{"pyproject.toml": "[tool.ruff]\n[tool.mypy]\n[tool.tox]"}, ""},
		{files{"ruff.toml": "", ".venv/bin/python": ""}, ""},
		{goModuleWith("justfile", "test:\n  go test ./..."), goChecks},
		{goModuleWith("java/pom.xml", ""), goChecks},
		{goModuleWith("web/package.json", `{"scripts": {"test": "jest"}, "devDependencies": {"jest": "1"}}`), goChecks},
		{files{"justfile": "test:\n  a"}, "just test"},
		{files{"api/pom.xml": ""}, "api: mvn -B test"},
	} {
		found := Search{Root: folder(t, c.files), Settings: &config.Settings{}}.Run()
		if got := names(found.Checks); got != c.want {
			t.Errorf("%q: got %q, want %q", c.files, got, c.want)
		}
	}
}

func TestAListedCommandJoinsTheDetectedOnesUnlessItRepeatsThem(t *testing.T) {
	root := folder(t, files{"package.json": packageWith(`"test": "jest"`)})
	listed := []Listed{{Command: "npm run test"}, {Command: "npx jest"}, {Command: "npx tsc"}, {Command: "npm publish"}}
	search := Search{Root: root, Settings: &config.Settings{}, Listed: listed}
	if got := names(search.Run().Checks); got != "npm test; npx tsc" {
		t.Errorf("got %q", got)
	}
	search.Settings.Checks = []config.Check{{Name: "mine", Command: "true"}}
	if got := names(search.Run().Checks); got != "mine" {
		t.Errorf("beside a configured check, got %q", got)
	}
}

func TestCMakeBuildsInAnIgnoredFolderThatIsEmptiedWhenItHasMoved(t *testing.T) {
	root := folder(t, files{"CMakeLists.txt": "project(a)\noption(A_BUILD_TESTS \"\" OFF)"})
	c := Detect(root, "", nil)[0]
	if !strings.Contains(c.Command, " -DA_BUILD_TESTS=ON ") {
		t.Errorf("the tests are not turned on in %q", c.Command)
	}
	// The folder is prepared whether or not CMake is there to build in it.
	c.Command = cmakeConfigure
	install(t)
	hasCacheAfterARun := func(root string) bool {
		_ = (&Runner{}).Stream(t.Context(), c, root, io.Discard)
		return project{root, cmakeFolder}.has("CMakeCache.txt")
	}
	hasCacheAfterARun(root)
	must(t, os.WriteFile(filepath.Join(root, cmakeFolder, "CMakeCache.txt"), nil, 0o644))
	must(t, exec.Command("git", "init", "--quiet", root).Run())
	must(t, exec.Command("git", "-C", root, "check-ignore", cmakeFolder+"/CMakeCache.txt").Run())
	if !hasCacheAfterARun(root) {
		t.Error("the folder was emptied although it has not moved")
	}
	moved := filepath.Join(t.TempDir(), "moved")
	must(t, os.Rename(root, moved))
	if hasCacheAfterARun(moved) {
		t.Error("the cache of another place was kept")
	}
}

// BenchmarkFind searches a workspace of 50 packages with 1,000 files each.
func BenchmarkFind(b *testing.B) {
	root := b.TempDir()
	write := func(name, text string) {
		must(b, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(b, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	write("package.json", `{"workspaces": ["packages/*"]}`)
	for member := range 50 {
		write(fmt.Sprintf("packages/p%d/package.json", member), packageWith(`"lint": "eslint .", "test": "jest"`))
		for file := range 1000 {
			write(fmt.Sprintf("packages/p%d/d%d/f%d.js", member, file%20, file), "")
		}
	}
	must(b, exec.Command("git", "init", "--quiet", root).Run())
	for b.Loop() {
		if found := Find(root, "", &config.Settings{}); len(found) != 100 {
			b.Fatalf("found %d checks", len(found))
		}
	}
}
