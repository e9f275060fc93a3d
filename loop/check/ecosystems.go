package check

// ecosystem is one kind of project.
type ecosystem struct {
	name string
	// markers are globs of the files that make a folder such a project.
	markers []string
	// commands are the checks of a folder that has a marker. They may be none.
	commands func(project) []string
	// covers reports whether the checks of a project also do what a command would do in a folder below it. If it is nil, they never do.
	covers func(parent, member project, command string) bool
	role   role
}

// role says what becomes of a check whose program is not installed.
type role int

const (
	// essential checks stop the run.
	essential role = iota
	// A shortcut is left out if the project has an essential check to go by.
	shortcut
	// An extra is left out.
	extra
)

// ecosystems are all that Ralph detects, in the order in which their checks run.
// Of two checks that do the same, the later one stays, so the task runners follow the tools that they wrap.
var ecosystems = []ecosystem{
	{name: "Go", markers: []string{"go.mod"}, commands: goCommands},
	{name: "Node", markers: []string{"package.json"}, commands: nodeCommands, covers: nodeWorkspaceCovers},
	{name: "Deno", markers: denoFiles, commands: denoCommands, covers: always},
	{name: "ruff", markers: ruffFiles, commands: ruffCommands, covers: always, role: extra},
	{name: "mypy", markers: mypyFiles, commands: mypyCommands, covers: always, role: extra},
	{name: "Python", markers: pythonFiles, commands: pythonCommands, covers: pytestCovers},
	{name: "tox", markers: toxFiles, commands: toxCommands, role: extra},
	{name: "Rust", markers: []string{"Cargo.toml"}, commands: fixed("cargo test --quiet"), covers: cargoWorkspaceCovers},
	{name: ".NET", markers: []string{"*.sln", "*.slnx", "*.csproj", "*.fsproj"}, commands: fixed("dotnet build --nologo", "dotnet test --nologo --no-build"), covers: solutionCovers},
	{name: "Maven", markers: []string{"pom.xml"}, commands: wrapped("mvnw", "mvn", "-B test"), covers: mavenModulesCover},
	{name: "Gradle", markers: gradleFiles, commands: gradleCommands, covers: gradleSettingsCover},
	{name: "Composer", markers: []string{"composer.json"}, commands: composerCommands},
	{name: "Ruby", markers: []string{"Gemfile", "Rakefile"}, commands: rubyCommands},
	{name: "Mix", markers: []string{"mix.exs"}, commands: fixed("mix test"), covers: umbrellaCovers},
	{name: "Swift", markers: []string{"Package.swift"}, commands: swiftCommands},
	{name: "Dart", markers: []string{"pubspec.yaml"}, commands: dartCommands},
	{name: "CMake", markers: []string{"CMakeLists.txt"}, commands: cmakeCommands, covers: always},
	{name: "Make", markers: makefiles, commands: targets("make", makeRecipes), covers: recursiveMakeCovers},
	{name: "just", markers: justfiles, commands: targets("just", justRecipes), role: shortcut},
	{name: "Task", markers: taskfiles, commands: targets("task", taskRecipes), role: shortcut},
}

func always(_, _ project, _ string) bool { return true }

// fixed is for an ecosystem whose commands are the same in each project.
func fixed(commands ...string) func(project) []string {
	return func(project) []string { return commands }
}

// wrapped is for a tool that a project may bring along in a wrapper script.
func wrapped(wrapper, tool, arguments string) func(project) []string {
	return func(p project) []string { return []string{p.wrapperOr(wrapper, tool) + " " + arguments} }
}

// targets is for a task runner. Its checks are those of the usual targets that the project has.
func targets(runner string, read func(project) recipes) func(project) []string {
	return func(p project) []string {
		known := read(p)
		var commands []string
		for _, target := range []string{"lint", "check", "test"} {
			if found, has := known[target]; has && !found.needsInput {
				commands = append(commands, runner+" "+target)
			}
		}
		return commands
	}
}
