package copilot

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

// editDiff is what one call of an editing tool has changed.
type editDiff struct {
	// text is a diff as git writes it, with paths from the session's folder.
	text           string
	added, removed int
}

// diffPaths matches the lines that name a file before and after. Its hunks follow them.
var diffPaths = regexp.MustCompile(`(?m)^--- a/(.*)\n\+\+\+ b/(.*)$`)

// readEditDiff rewrites the runtime's account of an edit. That looks like git's diff, but has
// whole paths, no heading for a deletion or a rename, and an empty line after each file's last.
func readEditDiff(account, dir string) editDiff {
	var d editDiff
	for file := range strings.SplitSeq(account, "\ndiff --git ") {
		paths := diffPaths.FindStringSubmatch(file)
		if paths == nil {
			continue
		}
		from := pathInDiff(paths[1], dir)
		to := pathInDiff(paths[2], dir)
		_, hunks, _ := strings.Cut(file, paths[0])
		hunks = withoutPhantomLine(hunks, from, to)
		d.text += diffHeading(from, to) + hunks + "\n"
		d.added += strings.Count(hunks, "\n+")
		d.removed += strings.Count(hunks, "\n-")
	}
	return d
}

// pathInDiff is "" for a file that does not exist on that side.
func pathInDiff(path, dir string) string {
	if path == "dev/null" {
		return ""
	}
	prefix := strings.TrimPrefix(filepath.ToSlash(dir), "/") + "/"
	return strings.TrimPrefix(filepath.ToSlash(path), prefix)
}

// withoutPhantomLine drops the empty line that the runtime sees after a file's final newline.
func withoutPhantomLine(hunks, from, to string) string {
	sign := " "
	switch {
	case from == "":
		sign = "+"
	case to == "":
		sign = "-"
	}
	return strings.TrimSuffix(strings.TrimRight(hunks, "\n"), "\n"+sign)
}

func diffHeading(from, to string) string {
	heading := fmt.Sprintf("diff --git a/%s b/%s", cmp.Or(from, to), cmp.Or(to, from))
	switch {
	case from == "":
		return heading + "\nnew file mode 100644"
	case to == "":
		return heading + "\ndeleted file mode 100644"
	case from != to:
		return heading + "\nrename from " + from + "\nrename to " + to
	}
	return heading
}
