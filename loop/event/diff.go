package event

// Scope selects a diff: one checkpoint's, one task's (live while it runs), or with neither the whole run's.
type Scope struct {
	Checkpoint int
	Task       string
}

// FileChange is one file of a diff.
type FileChange struct {
	Path    string `json:"path"`
	Status  string `json:"status"` // added, modified, deleted or renamed
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
}
