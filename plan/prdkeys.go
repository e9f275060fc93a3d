package plan

import "slices"

// keys are folded names for one thing, the most telling first.
type keys []string

func (k keys) has(key string) bool { return slices.Contains(k, key) }

// The names that JSON and YAML plans give to things.
var (
	storyListKeys   = keys{"userstories", "stories"}
	taskListKeys    = slices.Concat(storyListKeys, keys{"tasks", "items", "features", "todos", "todo", "tickets", "issues"})
	groupListKeys   = keys{"phases", "epics", "milestones", "sprints", "groups", "stages", "categories", "sections"}
	nestedListKeys  = slices.Concat(taskListKeys, groupListKeys)
	topListKeys     = slices.Concat(nestedListKeys, keys{"backlog", "requirements", "steps"})
	projectKeys     = keys{"projectname", "project", "name", "title", "feature"}
	branchKeys      = keys{"branchname", "branch"}
	idKeys          = keys{"id", "storyid", "taskid", "key"}
	titleKeys       = keys{"title", "name", "story", "task", "summary", "feature", "subject"}
	descriptionKeys = keys{"description", "desc", "userstory", "details", "prompt", "text", "content", "goal"}
	criteriaKeys    = keys{"acceptancecriteria", "acceptance", "criteria", "successcriteria", "verification", "steps"}
	dependencyKeys  = keys{"dependson", "dependencies", "depends", "deps", "blockedby", "requires", "after"}
	flagKeys        = keys{"passes", "passed", "passing", "completed", "complete", "done", "iscompleted", "iscomplete", "isdone", "finished", "implemented"}
	statusKeys      = keys{"status", "state"}
	priorityKeys    = keys{"priority"}
	inProgressKeys  = keys{"inprogress"}
)

// looseLinks are the kinds of link that Beads lists among a task's dependencies, although they do not make it wait.
var looseLinks = keys{"parentchild", "related", "relatesto", "discoveredfrom", "repliesto", "duplicates", "supersedes", "tracks"}

var priorityWords = map[string]float64{
	"critical": 0, "urgent": 0, "highest": 0, "blocker": 0,
	"high": 1, "must": 1, "musthave": 1,
	"medium": 2, "normal": 2, "should": 2, "shouldhave": 2,
	"low": 3, "could": 3, "couldhave": 3,
	"lowest": 4,
}
