package equip

import (
	"bytes"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ralph/gitops"
)

// relocator turns the full names of the user's files into those of their copies.
type relocator struct {
	folders []relocation // the longest first, so that a folder inside another wins
}

type relocation struct{ from, to string }

func (r *relocator) add(from, to string) {
	r.folders = append(r.folders, relocation{from: from, to: to})
	slices.SortStableFunc(r.folders, func(a, b relocation) int { return len(b.from) - len(a.from) })
}

// find returns the place of a file's copy, and false if the file is in no folder that is copied.
func (r *relocator) find(file string) (string, bool) {
	for _, folder := range r.folders {
		below, err := filepath.Rel(folder.from, file)
		if err == nil && filepath.IsLocal(below) {
			return filepath.Join(folder.to, below), true
		}
	}
	return "", false
}

// largestRewritten is the size up to which a file is searched for the checkout's path.
const largestRewritten = 4 << 20

// launcherFolders are where package managers put the scripts that start installed programs.
var launcherFolders = []string{"bin", ".bin", "Scripts"}

// placeRecords are the other files in which package managers note where a project or an environment lies.
var placeRecords = []string{"pyvenv.cfg", "direct_url.json", ".modules.yaml", ".pnpm-workspace-state.json", ".pnpm-workspace-state-v1.json"}

// needsRewriting reports whether a file is one that may name the checkout, and that is safe to change.
func needsRewriting(it item) bool {
	if it.stamp.Size > largestRewritten {
		return false
	}
	name := path.Base(it.path)
	if inGitDirectory(it.path) {
		return isGitConfig(it.path)
	}
	if it.dependencies == "" {
		// Any other untracked file is the user's source. If a task commits it, it must not name the workspace.
		return it.ignored || name == "go.work" || gitops.SecretFile(name)
	}
	// An editable install is a .pth, an .egg-link or a finder module directly in site-packages.
	folder := path.Base(path.Dir(it.path))
	return folder == "site-packages" || slices.Contains(launcherFolders, folder) || slices.Contains(placeRecords, name)
}

func isGitConfig(name string) bool {
	if path.Base(name) != "config" {
		return false
	}
	return strings.HasSuffix(name, "/.git/config") || strings.Contains(name, "/.git/modules/") && !strings.Contains(name, "/refs/")
}

// rewrite returns the content that a file has in the workspace.
func (r *relocator) rewrite(it item, data []byte) ([]byte, error) {
	if inGitDirectory(it.path) && isGitConfig(it.path) {
		return gitops.WithoutRemotes(data)
	}
	// On Windows a Python launcher is a program with the interpreter's path appended as text.
	isLauncher := path.Base(path.Dir(it.path)) == "Scripts"
	if bytes.IndexByte(data, 0) >= 0 && !isLauncher {
		return data, nil
	}
	var spellings []relocation
	for _, folder := range r.folders {
		if !isShortPath(folder.from) || it.dependencies != "" {
			spellings = append(spellings, folder.spellings()...)
		}
	}
	return repairShebang(data, replacePaths(data, spellings)), nil
}

// isShortPath reports whether a folder lies directly in the root, as /app does.
// Unless a package manager wrote it, such a path may as well be part of a web address.
func isShortPath(folder string) bool {
	parent := filepath.Dir(folder)
	return filepath.Dir(parent) == parent
}

// containsPath reports whether a text names the folder, or something in it.
func containsPath(text []byte, folder string) bool {
	if isShortPath(folder) || !bytes.Contains(text, []byte(folder)) {
		return false
	}
	for at := range text {
		if isPathAt(text, at, folder) {
			return true
		}
	}
	return false
}

// spellings are the ways in which files write the folder: as a URL, as it is, with slashes, and inside a quoted string.
func (r relocation) spellings() []relocation {
	asURL := func(dir string) string {
		address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")}
		return address.String()
	}
	return slices.Compact([]relocation{
		{from: asURL(r.from), to: asURL(r.to)},
		r,
		{from: filepath.ToSlash(r.from), to: filepath.ToSlash(r.to)},
		{from: strings.ReplaceAll(r.from, `\`, `\\`), to: strings.ReplaceAll(r.to, `\`, `\\`)},
	})
}

// replacePaths replaces whole paths only, so /home/me/app is found neither in /home/me/app2 nor in /mnt/home/me/app.
func replacePaths(data []byte, spellings []relocation) []byte {
	spellings = slices.DeleteFunc(spellings, func(s relocation) bool { return !bytes.Contains(data, []byte(s.from)) })
	if len(spellings) == 0 {
		return data
	}
	var out []byte
	for at := 0; at < len(data); {
		found := slices.IndexFunc(spellings, func(s relocation) bool { return isPathAt(data, at, s.from) })
		if found < 0 {
			out = append(out, data[at])
			at++
			continue
		}
		out = append(out, spellings[found].to...)
		at += len(spellings[found].from)
	}
	return out
}

func isPathAt(data []byte, at int, folder string) bool {
	end := at + len(folder)
	if end > len(data) || string(data[at:end]) != folder {
		return false
	}
	if end < len(data) && isNameByte(data[end]) {
		return false
	}
	// A compiler's option, such as -I or -L, runs into its path.
	followsOption := at >= 2 && data[at-2] == '-' && (data[at-1] == 'I' || data[at-1] == 'L')
	return at == 0 || !isNameByte(data[at-1]) || followsOption
}

func isNameByte(b byte) bool {
	isLetter := 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || b >= 0x80
	return isLetter || '0' <= b && b <= '9' || b == '.' || b == '_' || b == '-'
}

// longestShebang is what older Linux kernels read of a script's first line.
const longestShebang = 127

// repairShebang handles a Python script whose interpreter now has a path that is too long for a first line, or has a space.
// The script is then started by way of the shell, in lines that Python reads as a string.
func repairShebang(original, rewritten []byte) []byte {
	before, _, _ := bytes.Cut(original, []byte("\n"))
	line, rest, _ := bytes.Cut(rewritten, []byte("\n"))
	if !bytes.HasPrefix(line, []byte("#!/")) || bytes.Equal(before, line) {
		return rewritten
	}
	interpreter := string(line[len("#!"):])
	options := ""
	if _, originalOptions, ok := strings.Cut(string(before), " -"); ok {
		options = " -" + originalOptions
		interpreter = strings.TrimSuffix(interpreter, options)
	}
	fits := len(line) <= longestShebang && !strings.Contains(interpreter, " ")
	if fits || !strings.HasPrefix(path.Base(interpreter), "python") {
		return rewritten
	}
	return fmt.Appendf(nil, "#!/bin/sh\n'''exec' \"%s\"%s \"$0\" \"$@\"\n' '''\n%s", interpreter, options, rest)
}
