package plan

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"ralph/config/textfile"
)

// OriginFile lies among the specs that Ralph wrote.
const OriginFile = ".origin.json"

// origin is what a folder of specs remembers of how it was made.
type origin struct {
	Name   string `json:"name,omitempty"`
	Branch string `json:"branchName,omitempty"`
	// Digest is that of the text that was split into the specs.
	Digest string `json:"sha256,omitempty"`
	// FromTasks says that this text was .ralph/tasks.
	FromTasks bool `json:"fromTasks,omitempty"`
}

// readOrigin returns the zero origin for specs that a person wrote.
func readOrigin(dir string) origin {
	var made origin
	file, err := textfile.Read(filepath.Join(dir, OriginFile))
	if err != nil {
		return made
	}
	// A broken file only means that the text is split anew.
	_ = json.Unmarshal([]byte(file.Body), &made)
	return made
}

// SpecsOf returns the specs that were split from exactly this text, if there are any.
func SpecsOf(root, text string) (Source, bool) {
	want := digest(text)
	for _, dir := range slices.Backward(matchAnyCase(root, specFolders)) {
		if readOrigin(dir).Digest == want && len(matchAnyCase(dir, "*.md")) > 0 {
			return Source{Root: root, Path: dir, Format: Specs}, true
		}
	}
	return Source{}, false
}

// SplitFrom reports whether the contents of an OriginFile are those of specs split from exactly this text.
func SplitFrom(contents, text string) bool {
	var made origin
	if err := json.Unmarshal([]byte(contents), &made); err != nil {
		return false
	}
	return made.Digest == digest(text)
}
