package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"ralph/config/textfile"
)

// bmad is BMAD's sprint status: a map from each story to its status. A story that has been
// written also has a Markdown file of its name, with a status line and boxes of its own.
type bmad struct {
	parsedPlan
	in input
	// stories has the story of each entry.
	stories []bmadStory
}

type bmadStory struct {
	status *node
	// path is "" for a story that has no file yet.
	path string
	file textfile.Text
	md   *markdown
}

var (
	sprintKeys      = keys{"developmentstatus"}
	pathPlaceholder = regexp.MustCompile(`(: +)\{([\w-]+)\}/`)
	// epicKey matches the keys of epics and their retrospectives, and not "epic-1-2-title".
	epicKey = regexp.MustCompile(`^epic-[^-]+(?:-\D.*)?$|-retrospective$`)
)

// repairPlaceholders turns "{project-root}/stories" into "(project-root)/stories", which has the same
// length. BMAD writes such paths without quotes, and YAML would take the brace for the start of a map.
func repairPlaceholders(body string) string {
	if !strings.Contains(body, "development_status:") {
		return body
	}
	return pathPlaceholder.ReplaceAllString(body, "$1($2)/")
}

func readBMAD(in input, root *node) (document, error) {
	b := &bmad{in: in}
	b.Format = BMAD
	b.Name = root.scalar(projectKeys)
	files := storyFiles(in, root.scalar(keys{"storylocation"}))
	sprint := root.get(sprintKeys)
	for i := 0; sprint != nil && i < len(sprint.children); i++ {
		member := &sprint.children[i]
		mayBeEpic := member.name == "" || !isDigit(rune(member.name[0])) || strings.HasSuffix(member.name, "retrospective")
		if member.name == "" || mayBeEpic && epicKey.MatchString(strings.ToLower(member.name)) {
			continue
		}
		if err := b.readStory(member, files[member.name+".md"]); err != nil {
			return nil, err
		}
	}
	if len(b.entries) == 0 {
		return nil, fmt.Errorf(`%s %w: it needs stories under "development_status"`, in.name(), ErrNoPlan)
	}
	return b, checkTaskCount(in.name(), len(b.entries))
}

// storyFiles maps the name of each file in the folders where stories are kept to its path.
func storyFiles(in input, location string) map[string]string {
	files := map[string]string{}
	if in.Path == "" {
		return files
	}
	beside := filepath.Dir(in.file())
	folders := []string{filepath.Join(beside, "stories"), beside}
	location = strings.TrimPrefix(strings.TrimPrefix(location, "{project-root}/"), "(project-root)/")
	if filepath.IsLocal(location) {
		folders = append(folders, in.resolve(location))
	}
	for _, folder := range folders {
		// A folder that is not there has no stories.
		listed, _ := os.ReadDir(folder)
		for _, file := range listed {
			files[file.Name()] = filepath.Join(folder, file.Name())
		}
	}
	return files
}

func (b *bmad) readStory(member *node, path string) error {
	story := bmadStory{status: member, path: path}
	name := oneLine(member.name, titleBudget)
	// Each story builds on those before it.
	e := entry{Task: Task{ID: name, Title: name}, alone: true}
	if member.kind != scalarNode {
		_, story.status = stateFields(member)
		e.Body = member.renderMembers(func(field *node) bool { return field == story.status })
	}
	if story.status == nil {
		return fmt.Errorf(`%s:%s: %s has no status: write it as "%[3]s: backlog"`, b.in.name(), member.place(b.in.Body), name)
	}
	said := statusState(story.status)
	e.setState(said)
	if said == unmarked && !story.status.empty() {
		b.doubtStatus(b.in.name(), name, story.status.text)
	}
	if path == "" {
		e.Body = paragraphs(e.Body, "The story "+name+" has no file yet. The epics describe it.")
	} else if err := b.readStoryFile(&story, &e); err != nil {
		return err
	}
	b.entries = append(b.entries, e)
	b.stories = append(b.stories, story)
	return nil
}

func (b *bmad) readStoryFile(story *bmadStory, e *entry) error {
	file, err := b.in.readCompanion(story.path)
	if err != nil || file == nil {
		return err
	}
	story.file = *file
	story.md, err = parseMarkdown(b.in.relative(story.path), file.Body)
	if err != nil {
		return err
	}
	b.companions = append(b.companions, story.path)
	e.Body = paragraphs(e.Body, story.md.renderWithoutStatus())
	e.Criteria, _ = story.md.criteriaAndMentions(story.md.whole())
	if e.Open() && story.md.ownState() == finished {
		b.doubt("%s is done by its own file, but %q in %s, so it is run.", e.ID, story.status.text, b.in.name())
	}
	return b.countText(b.in.name(), e.Body)
}

// changeToMark sets the story's status in both files, and the boxes in its own.
func (b *bmad) changeToMark(index int, done bool) markChange {
	story := b.stories[index]
	words := vocabulary{todo: "backlog", finished: "done"}
	change := markChange{place: ":" + story.status.place(b.in.Body), advice: `write it as "story: backlog", on a line of its own`}
	if story.md != nil {
		words[todo] = "ready-for-dev"
		marked := story.file
		marked.Body = applyEdits(marked.Body, story.md.setOwnState(words, done))
		change.companion = &companion{story.path, &marked}
	}
	if (statusState(story.status) == finished) != done {
		change.edits = []edit{story.status.replaceString(b.in.Body, words.respellStatus("", done))}
	}
	return change
}
