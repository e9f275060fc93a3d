// Package assets holds the text that is built into Ralph: the roles, the prompts, the files that
// `ralph init` writes and the demo project. Of Ralph's packages it imports only config/textfile.
package assets

import (
	"embed"
	"path"
	"regexp"
	"strings"
	"sync"
	"text/template"
)

//go:embed prompts roles demo
var files embed.FS

// read returns a built-in file. A checkout on Windows may have changed its line endings.
func read(name ...string) string {
	data, err := files.ReadFile(path.Join(name...))
	if err != nil {
		panic(err) // the names are constants
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// Prompt is a template in prompts/ whose blanks are T's fields.
type Prompt[T any] func(T) string

var blankLines = regexp.MustCompile(`\n{3,}`)

// NewPrompt declares a prompt. It is parsed when first used.
func NewPrompt[T any](name string) Prompt[T] {
	parsed := sync.OnceValue(func() *template.Template {
		// The gaps between a template's optional parts are closed here, where no text of the user's is touched.
		source := blankLines.ReplaceAllString(read("prompts", name+".md"), "\n\n")
		return template.Must(template.New(name).Funcs(template.FuncMap{"fence": fence, "join": strings.Join}).Parse(source))
	})
	return func(data T) string {
		var text strings.Builder
		if err := parsed().Execute(&text, data); err != nil {
			panic(err) // a fault in the template itself
		}
		return strings.TrimSpace(text.String())
	}
}

// fence quotes text so that nothing in it can end the quotation.
func fence(text string) string {
	marks := "```"
	for strings.Contains(text, marks) {
		marks += marks
	}
	return marks + "\n" + strings.TrimRight(text, "\n") + "\n" + marks
}
