package check

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

var taskfiles = []string{"Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"}

// taskDefinition is what Ralph reads of one task of a Taskfile.
type taskDefinition struct {
	Cmds, Deps       []taskCall
	Cmd, Dir         string
	Internal, Watch  bool
	IgnoreError      bool `yaml:"ignore_error"`
	Prompt, Requires yaml.Node
}

// UnmarshalYAML also reads the short forms: a command, or a list of them.
func (t *taskDefinition) UnmarshalYAML(node *yaml.Node) error {
	type longForm taskDefinition
	switch node.Kind {
	case yaml.ScalarNode:
		return node.Decode(&t.Cmd)
	case yaml.SequenceNode:
		return node.Decode(&t.Cmds)
	default:
		return node.Decode((*longForm)(t))
	}
}

// taskCall is a command or a dependency. Its short form is read into Cmd.
type taskCall struct {
	Cmd, Task   string
	IgnoreError bool `yaml:"ignore_error"`
}

// UnmarshalYAML also reads the short form.
func (c *taskCall) UnmarshalYAML(node *yaml.Node) error {
	type longForm taskCall
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&c.Cmd)
	}
	return node.Decode((*longForm)(c))
}

func taskRecipes(p project) recipes { return readTaskfile(p.text(taskfiles...)) }

func readTaskfile(text string) recipes {
	var file struct {
		Vars  map[string]string
		Tasks map[string]taskDefinition
	}
	file.Vars = map[string]string{"CLI_ARGS": ""}
	// Unmarshal skips a value of another type, such as a computed variable, and still reads the rest.
	_ = yaml.Unmarshal([]byte(text), &file)
	known := recipes{}
	for name, task := range file.Tasks {
		known[name] = task.recipe()
	}
	return known.expanding(template, file.Vars)
}

func (t *taskDefinition) recipe() recipe {
	made := recipe{needsInput: t.Internal || t.Watch || !t.Prompt.IsZero() || !t.Requires.IsZero()}
	for _, dependency := range t.Deps {
		made.lines = append(made.lines, "task "+dependency.Task+dependency.Cmd)
	}
	for _, call := range slices.Concat(t.Cmds, []taskCall{{Cmd: t.Cmd}}) {
		line := call.Cmd
		switch {
		case call.Task != "":
			line = "task " + call.Task
		case line != "" && t.Dir != "":
			line = "cd " + t.Dir + " && " + line
		}
		if line != "" && (call.IgnoreError || t.IgnoreError) {
			line = "-" + line
		}
		made.lines = append(made.lines, line)
	}
	return made
}
