package plan

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"ralph/config/textfile"
)

// spec is a file of a folder, as a task.
type spec struct {
	entry
	path string
	// These are from its front matter, as written there.
	ownID, status, ordinal string
	ownNeeds               []string
	hasStatus              bool
	// saysDone is true of a spec whose text has a status line that says so.
	saysDone bool
}

// read reads every spec of the folder, gives each its id, and tells the folder's format.
func (f specFolder) read(src Source) ([]spec, Format, error) {
	reader := specReader{folderName: src.name()}
	specs, err := reader.readAll(f.specs)
	if err != nil {
		return nil, "", err
	}
	format := cmp.Or(src.Format, Specs)
	if src.Format == "" && isBacklog(specs) {
		format = Backlog
	}
	for i := 0; format == Backlog && i < len(specs); i++ {
		specs[i].ID = cmp.Or(specs[i].ownID, specs[i].ID)
		// The ordinal is a task's place on the board. Like a priority it is a number, and a task without one comes last.
		specs[i].position = readPriority(specs[i].ordinal)
	}
	return specs, format, nil
}

func readSpecs(src Source) (*parsedPlan, error) {
	folder, err := listSpecFolder(src)
	if err != nil {
		return nil, err
	}
	specs, format, err := folder.read(src)
	if err != nil {
		return nil, err
	}
	made := readOrigin(src.file())
	p := &parsedPlan{Plan: Plan{Format: format, Name: made.Name, Branch: made.Branch}, entries: make([]entry, len(specs))}
	resolveOwnNeeds(specs)
	for i := range specs {
		s := &specs[i]
		if folder.isDone(s.path) {
			s.setState(finished)
		}
		p.entries[i] = s.entry
		p.companions = append(p.companions, FilesOfSpec(s.path)...)
		p.doubtSpec(src, s)
	}
	if config := readBacklogConfig(src); format == Backlog && config.path != "" {
		// A copy of the plan's files has to be marked in the same words.
		p.companions = append(p.companions, config.path)
		p.doubtBacklogStatuses(src, config, specs)
	}
	for _, path := range folder.documents {
		p.Siblings = append(p.Siblings, src.relative(path))
	}
	if folder.names["tasks.md"] {
		p.doubt("%s is read as a folder of specs, each file one task. To run its task list, use --file %[1]s/tasks.md.", src.name())
	}
	if err := p.assignIDs(); err != nil {
		return nil, fmt.Errorf("%s: %w", src.name(), err)
	}
	return p, nil
}

func (p *parsedPlan) doubtSpec(src Source, s *spec) {
	if !s.Open() {
		return
	}
	if said, _ := readStatus(s.status); s.status != "" && said == unmarked {
		p.doubtStatus(src.relative(s.path), s.Title, s.status)
	}
	if s.saysDone {
		p.doubt("%s says that it is done, but has no .done file beside it, so it is run.", src.relative(s.path))
	}
}

// specReader reads the specs of one folder on every core, within the limits of a plan.
type specReader struct {
	folderName string
	bytesRead  atomic.Int64
	// largeSpec is held while a large spec is parsed, so that the memory does not grow with the cores.
	largeSpec sync.Mutex
}

const largeSpecSize = 256 << 10

func (r *specReader) readAll(paths []string) ([]spec, error) {
	specs := make([]spec, len(paths))
	workers := runtime.GOMAXPROCS(0)
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() error {
			for i := worker; i < len(paths); i += workers {
				s, err := r.read(paths[i])
				if err != nil {
					return err
				}
				specs[i] = s
			}
			return nil
		})
	}
	err := group.Wait()
	return specs, err
}

func (r *specReader) read(path string) (spec, error) {
	file, err := textfile.Read(path)
	if err != nil {
		return spec{}, err
	}
	if strings.TrimSpace(file.Body) == "" {
		return spec{}, fmt.Errorf("the spec %s is empty: write what should be done, or remove it", path)
	}
	total := r.bytesRead.Add(int64(len(file.Body)))
	if total > maxTaskText {
		return spec{}, taskTextError(r.folderName)
	}
	if len(file.Body) > largeSpecSize {
		r.largeSpec.Lock()
		defer r.largeSpec.Unlock()
	}
	md, err := parseMarkdown(path, file.Body)
	if err != nil {
		return spec{}, err
	}
	return newSpec(path, md), nil
}

// newSpec makes a task of a file. Its id is the file's name without the extension.
func newSpec(path string, md *markdown) spec {
	id := stem(path)
	name := strings.TrimLeftFunc(id, isDigit)
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' })
	titleFromName := oneLine(strings.Join(words, " "), titleBudget)

	e := spec{path: path, entry: entry{number: strings.TrimSuffix(id, name)}}
	e.ID = id
	e.Title = cmp.Or(specTitle(md), titleFromName, id)
	e.Criteria, e.mentions = md.criteriaAndMentions(md.whole())
	e.readFrontMatterOf(md)
	return e
}

// specTitle is the spec's first heading if that is a title, or else "".
func specTitle(md *markdown) string {
	first := md.nextHeading(-1)
	if first == len(md.lines) {
		return ""
	}
	heading := &md.lines[first]
	if heading.level != 1 || fold(heading.content()) == "overview" {
		return ""
	}
	return plainTitle(heading.content())
}
