package check

import (
	"slices"
	"strings"
)

// RecipeFile is a kind of file that gives names to lines of shell, as a Makefile does.
type RecipeFile struct {
	// Noun is what its runner calls one recipe.
	Noun string
	// Read gives the recipes in a file's text by name, with a line for each step.
	Read func(text string) map[string]string

	names []string
}

var recipeFiles = []RecipeFile{
	{names: []string{"package.json"}, Noun: "script", Read: func(text string) map[string]string { return ReadManifest(text).Scripts }},
	{names: makefiles, Noun: "target", Read: Rules},
	{names: justfiles, Noun: "recipe", Read: asTexts(readJustfile)},
	{names: taskfiles, Noun: "task", Read: asTexts(readTaskfile)},
	{names: []string{"composer.json"}, Noun: "script", Read: asTexts(readComposerScripts)},
	{names: denoFiles, Noun: "task", Read: asTexts(readDenoTasks)},
}

// RecipeFileNamed finds the kind of a file by its name, without its folder.
func RecipeFileNamed(name string) (kind RecipeFile, found bool) {
	for _, each := range recipeFiles {
		if slices.Contains(each.names, name) {
			return each, true
		}
	}
	return RecipeFile{}, false
}

// asTexts adapts a reader to RecipeFile.Read. It drops indentation and blank lines, which change nothing that runs.
func asTexts(read func(text string) recipes) func(string) map[string]string {
	return func(text string) map[string]string {
		texts := map[string]string{}
		for name, each := range read(text) {
			var steps []string
			for _, line := range each.lines {
				if step := strings.TrimSpace(line); step != "" && !strings.HasPrefix(step, "#") {
					steps = append(steps, step)
				}
			}
			texts[name] = strings.Join(steps, "\n")
		}
		return texts
	}
}
