package secret

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ralph/config/textfile"
	"ralph/gitops"
)

// AddFiles takes in the files of secrets at a work tree's root, tracked or not, and those among some untracked files.
func (s *Set) AddFiles(root string, untracked []string) {
	paths := slices.Clone(untracked)
	entries, _ := os.ReadDir(root) // Git reports a root that cannot be read.
	for _, entry := range entries {
		paths = append(paths, entry.Name())
	}
	for _, path := range paths {
		if gitops.SecretFile(path) {
			text, _ := textfile.Read(filepath.Join(root, path)) // A file that is not text holds no value to mask.
			s.AddFile(text.Body)
		}
	}
}

// AddFile takes in the values of a file of secrets: a .env, JSON or YAML, a .netrc, or a key.
func (s *Set) AddFile(text string) {
	text = strings.TrimPrefix(text, "\uFEFF")
	var found fileValues
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		found.readLine(line)
	}
	s.add(found.certain, found.likely)
}

// fileValues collects the values of a file of secrets.
type fileValues struct{ certain, likely []string }

func (f *fileValues) readLine(line string) {
	line, commented := strings.CutPrefix(strings.TrimSpace(line), "#")
	line = strings.TrimSpace(line)
	key, value := parseAssignment(line)
	// A secret that is commented out still works, but any other comment is prose.
	if commented && (!secretKey.MatchString(key) || !strings.Contains(line, "=")) {
		return
	}
	members := member.FindAllStringSubmatch(line, -1)
	switch {
	case strings.Trim(value, "=") != "":
		f.add(key, value)
	case secretKey.MatchString(key) || strings.Contains(key, "_"):
		// This is a setting without a value, and not a line of base64 that ends in "=".
	case len(line) >= distinctSecret && !strings.Contains(line, " ") && members == nil:
		// A long word on a line of its own is a token, or a line of a key.
		f.add("key", strings.Trim(line, `"',`))
	}
	for _, match := range members {
		f.add(match[1]+match[3], match[2]+match[4])
	}
}

// parseAssignment returns an empty key for a line that assigns nothing.
func parseAssignment(line string) (key, value string) {
	match := assignment.FindStringSubmatch(line)
	if match == nil {
		return "", ""
	}
	return match[1], cmp.Or(match[2], match[3], match[4])
}

func (f *fileValues) add(key, value string) {
	if address, err := url.Parse(value); err == nil {
		password, _ := address.User.Password()
		f.certain = append(f.certain, password)
	}
	switch {
	case secretKey.MatchString(key):
		f.certain = append(f.certain, value)
	case !ordinary.MatchString(value):
		f.likely = append(f.likely, value)
	}
}
