package secret

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ralph/config/textfile"
	"ralph/gitops"
)

var (
	// assignment matches KEY=value and key: value, with the value in double quotes, in single quotes or bare.
	assignment = regexp.MustCompile(`^(?:export\s+)?([\w./:@-]+?)\s*(?:=|:\s)\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|["']?(.*?))(?:\s+#.*)?$`)
	// A member of a JSON object, and the password of a .netrc.
	member = regexp.MustCompile(`"([^"]+)"\s*:\s*"((?:[^"\\]|\\.)*)"|(?:^|\s)(password) +([^\s=:]\S*)`)
)

// exampleEndings make the name of a file's example, as .env.example is of .env.
var exampleEndings = []string{".example", ".sample", ".template", ".dist"}

// AddFiles takes in the files of secrets at a work tree's root, tracked or not, and those among some untracked files.
// A value that the file's example has too is one that the project hands to everybody, and so is no secret.
func (s *Set) AddFiles(root string, untracked []string) {
	paths := slices.Clone(untracked)
	entries, _ := os.ReadDir(root) // Git reports a root that cannot be read.
	for _, entry := range entries {
		paths = append(paths, entry.Name())
	}
	for _, path := range paths {
		if !gitops.SecretFile(path) {
			continue
		}
		name := filepath.Join(root, path)
		var public []finding
		for _, ending := range exampleEndings {
			public = append(public, findInFile(name+ending)...)
		}
		s.add(slices.DeleteFunc(findInFile(name), func(found finding) bool { return slices.Contains(public, found) }))
	}
}

func findInFile(name string) []finding {
	text, _ := textfile.Read(name) // A file that is not text holds no value to mask.
	return findIn(text.Body)
}

// findIn reads the values of a file of secrets: a .env, JSON or YAML, a .netrc, or a key.
func findIn(text string) []finding {
	text = strings.TrimPrefix(text, "\uFEFF")
	var values fileValues
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		values.readLine(line)
	}
	return values.found
}

// fileValues collects the values of a file of secrets.
type fileValues struct{ found []finding }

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
		inAddress, _ := address.User.Password()
		f.found = append(f.found, finding{value: inAddress, kind: password})
	}
	switch {
	case passwordKey.MatchString(key):
		f.found = append(f.found, finding{key: key, value: value, kind: password})
	case secretKey.MatchString(key):
		f.found = append(f.found, finding{key: key, value: value, kind: aboutSecrets})
	case !ordinary.MatchString(value):
		f.found = append(f.found, finding{key: key, value: value, kind: unusualSetting})
	}
}
