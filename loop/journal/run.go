package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/natefinch/atomic"
)

// Run is a stored run: which plan, on which branch.
type Run struct {
	Version  int    `json:"version"`
	ID       string `json:"id"`
	WorkTree string `json:"workTree"`
	Branch   string `json:"branch"`
	Dir      string `json:"dir,omitempty"` // where it was started, from the root
	Source   Source `json:"source"`
	Named    string `json:"named,omitempty"` // the branch that the plan asked for
	Redo     bool   `json:"redo,omitempty"`
	// Args is the command line that it was last started with, so that it can be resumed without being typed again.
	Args []string `json:"args,omitempty"`
	// Checks are the commands that the plan and the project's workflows listed when the run began.
	Checks []ListedCheck `json:"checks,omitempty"`

	Touched time.Time `json:"-"`
	path    string
}

// ListedCheck is a command of the plan, or else of the workflow that it names.
type ListedCheck struct {
	Command  string `json:"command"`
	Dir      string `json:"dir,omitempty"`
	Workflow string `json:"workflow,omitempty"`
}

// Source is enough to read a run's plan again.
type Source struct {
	Paths  []string `json:"paths,omitempty"` // from the root; more than one once a task has moved the plan
	Text   string   `json:"text,omitempty"`
	Format string   `json:"format,omitempty"`

	// A plan in a tracker has one of these.
	GitHub   *Issues  `json:"github,omitempty"`
	Beads    string   `json:"beads,omitempty"`   // the folder of Beads, from the root
	Command  bool     `json:"command,omitempty"` // the commands are not stored, so that a broken one can be mended
	Feedback Feedback `json:"feedback,omitzero"`
}

// IsTracked says that the plan is in a tracker, and in no file or text.
func (s Source) IsTracked() bool { return s.IsOnGitHub() || s.Beads != "" || s.Command }

// IsOnGitHub says that the plan cannot be read without GitHub.
func (s Source) IsOnGitHub() bool { return s.GitHub != nil || s.Feedback.Branch != "" }

// Feedback says whose pull request has the review threads and the failed checks that are the plan.
type Feedback struct {
	Repo   string `json:"repo,omitempty"`
	Branch string `json:"branch"`
}

// Issues says which issues are the plan.
type Issues struct {
	Repo      string `json:"repo,omitempty"`
	Label     string `json:"label,omitempty"`
	Milestone string `json:"milestone,omitempty"`
	Assignee  string `json:"assignee,omitempty"`
	Numbers   []int  `json:"numbers,omitempty"`
}

// Same reports whether the other source names this plan, as it is or as it was before a task moved it.
func (s Source) Same(other Source) bool {
	if len(other.Paths) > 0 {
		return slices.Contains(s.Paths, other.Paths[0])
	}
	sameTracker := reflect.DeepEqual(s.GitHub, other.GitHub) && s.Beads == other.Beads && s.Command == other.Command && s.Feedback.Branch == other.Feedback.Branch
	return len(s.Paths) == 0 && s.Text == other.Text && sameTracker
}

// Path is the place of one of the run's files.
func (r Run) Path(name string) string { return filepath.Join(r.path, name) }

// Save stores the run's description.
func (r Run) Save() error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return fmt.Errorf("encode the run: %w", err)
	}
	if err := os.MkdirAll(r.path, 0o700); err != nil {
		return fmt.Errorf("make the run's folder: %w", err)
	}
	return atomic.WriteFile(r.Path("run.json"), bytes.NewReader(data))
}

// load reads what Save wrote.
func (r *Run) load() error {
	data, err := os.ReadFile(r.Path("run.json"))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, r)
}

// Remove deletes all that is stored of the run.
func (r Run) Remove() error { return os.RemoveAll(r.path) }

// Size is the bytes that are stored of the run.
func (r Run) Size() (size int64) {
	_ = filepath.WalkDir(r.path, func(_ string, entry fs.DirEntry, err error) error {
		// The figure is only shown, so a file that cannot be read counts for nothing.
		if err != nil || entry.IsDir() {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		return nil
	})
	return size
}
