package check

import "encoding/json"

var denoFiles = []string{"deno.json", "deno.jsonc"}

func denoCommands(p project) []string {
	tasks := denoRecipes(p)
	var commands []string
	for _, task := range []string{"lint", "check", "test"} {
		if _, has := tasks[task]; has {
			commands = append(commands, "deno task "+task)
		}
	}
	_, hasTestTask := tasks["test"]
	// A Node package often has a deno.json only to be published with, and its tests are not Deno's.
	isTestedByNode := p.manifest().Scripts["test"] != ""
	const testFile = "*[._]test.[jt]s*"
	if !hasTestTask && !isTestedByNode && p.has("test.[jt]s", testFile, "*/"+testFile, "*/*/"+testFile) {
		// Without permissions, any test that reads a file or a variable fails.
		commands = append(commands, "deno test --allow-all")
	}
	return commands
}

func denoRecipes(p project) recipes { return readDenoTasks(p.text(denoFiles...)) }

// readDenoTasks reads the tasks, each of which is a line or an object.
func readDenoTasks(file string) recipes {
	var settings struct{ Tasks map[string]json.RawMessage }
	readJSON(file, &settings)
	known := recipes{}
	for name, text := range settings.Tasks {
		var task struct {
			Command      string
			Dependencies []string
		}
		if json.Unmarshal(text, &task.Command) != nil && json.Unmarshal(text, &task) != nil {
			continue
		}
		known[name] = recipe{lines: append(calls("deno task", task.Dependencies), task.Command)}
	}
	return known
}
