// Package assets holds the text that is built into Ralph: the roles, the prompts, the files that
// `ralph init` writes and the demo project. Of Ralph's packages it imports only config/textfile.
package assets

import (
	"embed"
	"path"
	"strings"
)

//go:embed prompts roles demo
var files embed.FS

// read returns a built-in file. A checkout on Windows may have changed its line endings.
func read(name ...string) string {
	data, err := files.ReadFile(path.Join(name...))
	if err != nil {
		// The names are constants, so this is a fault in Ralph and not in its input.
		panic(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}
