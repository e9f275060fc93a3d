package plan

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The names that JSON and YAML plans give to things.
var (
	storyListKeys   = keys{"userstories", "stories"}
	taskListKeys    = slices.Concat(storyListKeys, keys{"tasks", "items", "features", "todos", "todo", "tickets", "issues"})
	groupListKeys   = keys{"phases", "epics", "milestones", "sprints", "groups", "stages", "categories", "sections"}
	listKeys        = slices.Concat(taskListKeys, groupListKeys, keys{"backlog", "requirements", "steps"})
	projectKeys     = keys{"projectname", "project", "name", "title", "feature"}
	branchKeys      = keys{"branchname", "branch"}
	idKeys          = keys{"id", "storyid", "taskid", "key"}
	titleKeys       = keys{"title", "name", "story", "task", "summary", "feature", "subject"}
	descriptionKeys = keys{"description", "desc", "userstory", "details", "prompt", "text", "content", "goal"}
	criteriaKeys    = keys{"acceptancecriteria", "acceptance", "criteria", "successcriteria", "verification", "steps"}
	dependencyKeys  = keys{"dependson", "dependencies", "depends", "deps", "blockedby", "requires", "after"}
	flagKeys        = keys{"passes", "passed", "passing", "completed", "complete", "done", "iscompleted", "iscomplete", "isdone", "finished", "implemented"}
	statusKeys      = keys{"status", "state"}

	priorityWords = map[string]float64{
		"critical": 0, "urgent": 0, "highest": 0, "blocker": 0, "high": 1, "must": 1, "musthave": 1,
		"medium": 2, "normal": 2, "should": 2, "shouldhave": 2, "low": 3, "could": 3, "couldhave": 3, "lowest": 4,
	}
)

// prd is a plan in JSON or YAML.
type prd struct {
	reading
	in      input
	stories []*node
	// lists are the members that hold the tasks; all else is context.
	lists  map[*node]bool
	groups int
}

var (
	jsonStart = regexp.MustCompile(`^(?:\s|//.*\n)*(?:\{\s*["}/]|\[\s*(?:\{|\]\s*$))`)
	yamlTasks = regexp.MustCompile(`(?m)^(?:tasks|user_?[sS]tories|stories|items|features):\s+(?:#.*\s+)*(?:\w+:\s+)?- +(?i:id|title|name|description|` +
		strings.Join(slices.Concat(flagKeys, statusKeys), "|") + `):`)
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func isJSON(in input) bool {
	ext := extension(in.Path)
	return strings.HasPrefix(ext, ".json") || ext != ".yaml" && ext != ".yml" && jsonStart.MatchString(prefix(in.Body, 4<<10))
}

// holdsData says that the file is JSON or YAML, sound or not.
func holdsData(in input) bool {
	ext := extension(in.Path)
	return ext == ".yaml" || ext == ".yml" || isJSON(in) || ext != ".md" && yamlTasks.MatchString(prefix(in.Body, 4<<10))
}

func readPRD(in input) (document, error) {
	parse := parseYAML
	if isJSON(in) {
		parse = parseJSON
	}
	root, err := parse(in.name(), in.Body)
	if err != nil {
		return nil, err
	}
	p := &prd{in: in, lists: map[*node]bool{}}
	p.Format = PRD
	if root.kind == listNode {
		p.lists[root] = true
		err = p.readList(root, "")
	} else {
		err = p.readObject(root, 0)
	}
	switch {
	case err != nil:
		return nil, err
	case len(p.lists) == 0:
		return nil, fmt.Errorf(`%s %w: it needs a list under "userStories" or "tasks"`, in.name(), ErrNoPlan)
	case len(p.entries) == 0:
		return nil, fmt.Errorf("%s has no tasks: its list is empty; add one, or write a plan with `ralph plan`", in.name())
	}
	p.pace()
	return p, nil
}

// readObject finds the list of tasks in the top object, or in one that wraps it.
func (p *prd) readObject(n *node, depth int) error {
	list := taskList(n, listKeys)
	for i := range n.children {
		c := &n.children[i]
		var err error
		switch {
		case c == list || list == nil && c.kind == listNode && (listKeys.has(c.key) && depth == 0 || holdsState(c)):
			p.lists[c] = true
			err = p.readList(c, "")
		case list == nil && c.kind == objectNode && depth < 2:
			before := len(p.lists)
			err = p.readObject(c, depth+1)
			if len(p.lists) > before {
				p.lists[c] = true
			}
		case list != nil && holdsState(c):
			p.notice("%s has a second list, %q, that is not run: the tasks are those of %q.", p.in.name(), c.name, list.name)
		}
		if err != nil {
			return err
		}
	}
	if depth == 0 || list != nil {
		if project := n.get(projectKeys); project != nil {
			p.Name = cmp.Or(project.text, project.scalar(projectKeys))
		}
		p.Branch = cmp.Or(n.scalar(branchKeys), p.Branch)
		p.Context = paragraphs(fields(n, func(c *node) bool { return p.lists[c] }), p.Context)
	}
	return nil
}

// taskList returns the member under one of names that holds objects, preferring one that has state.
func taskList(n *node, names keys) (list *node) {
	if !slices.ContainsFunc(n.children, func(c node) bool { return c.kind != scalarNode && names.has(c.key) }) {
		return nil
	}
	for _, name := range names {
		c := n.get(keys{name})
		switch {
		case c == nil || !slices.ContainsFunc(c.children, func(item node) bool { return item.kind != scalarNode }):
		case holdsState(c) || storyListKeys.has(name):
			return c
		case list == nil:
			list = c
		}
	}
	return list
}

// holdsState says that some element of a list tells whether it is done.
func holdsState(list *node) bool {
	return list.kind == listNode && slices.ContainsFunc(list.children, func(c node) bool {
		flags, status := stateFields(&c)
		return len(flags) > 0 || status != nil && statusWords[fold(status.text)] != unmarked
	})
}

// readList reads a list or a map of tasks, or of groups of them. about is what the groups above say.
func (p *prd) readList(list *node, about string) error {
	p.groups++
	section := p.groups
	for i := range list.children {
		c := &list.children[i]
		inner := taskList(c, listKeys[:len(taskListKeys)+len(groupListKeys)])
		flags, _ := stateFields(c)
		var err error
		switch {
		case c.kind == listNode:
			err = p.readList(c, paragraphs(about, "Group: "+c.name))
		case inner != nil && !storyListKeys.has(list.key) && (len(flags) == 0 || groupListKeys.has(list.key)):
			group := fields(c, func(f *node) bool { return f == inner })
			err = p.readList(inner, clip(paragraphs(about, "Group: "+c.name+"\n"+group), sectionBudget))
		case c.kind == scalarNode && (list.kind == objectNode || c.empty()):
		case groupListKeys.has(list.key) && slices.ContainsFunc(c.children, func(f node) bool { return taskListKeys.has(f.key) && f.empty() }):
			// A group that has no tasks yet is not a task itself.
		default:
			err = p.readStory(c, about, section)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fields renders an object's members for the agent.
func fields(n *node, skip func(*node) bool) string {
	var b strings.Builder
	for i := range n.children {
		if c := &n.children[i]; !c.empty() && !skip(c) {
			b.WriteString(c.name)
			b.WriteByte(':')
			if c.kind == scalarNode {
				b.WriteByte(' ')
			}
			c.write(&b, "")
			b.WriteByte('\n')
		}
	}
	return strings.TrimSpace(b.String())
}
