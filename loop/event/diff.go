package event

// Scope selects a diff: one checkpoint's, one task's (live while it runs), or with neither the whole run's.
type Scope struct {
	Checkpoint int
	Task       string
	// Context is how many unchanged lines surround a change, or 0 for git's three.
	Context int
	// IgnoreSpace leaves out the changes that are only of whitespace.
	IgnoreSpace bool
	// SinceRejection narrows a task's diff to what has changed since the user last rejected it.
	SinceRejection bool
}

// FileChange is one file of a diff.
type FileChange struct {
	Path    string `json:"path"`
	Status  string `json:"status"` // added, modified, deleted or renamed
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
}

// GeneratedHeading is a line that Ralph adds to a file's heading in a diff. The mark of a
// generator is at the top of a file, which the diff itself may not show.
const GeneratedHeading = "generated file"
