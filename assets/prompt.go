package assets

import (
	"regexp"
	"strings"
	"sync"
	"text/template"
)

// Prompt is a template in prompts/ whose blanks are T's fields.
type Prompt[T any] func(T) string

var blankLines = regexp.MustCompile(`\n{3,}`)

// NewPrompt declares a prompt. It is parsed when first used.
func NewPrompt[T any](name string) Prompt[T] {
	parsed := sync.OnceValue(func() *template.Template {
		// The gaps between a template's optional parts are closed here, where no text of the user's is touched.
		source := blankLines.ReplaceAllString(read("prompts", name+".md"), "\n\n")
		functions := template.FuncMap{"fence": fence, "join": strings.Join}
		return template.Must(template.New(name).Funcs(functions).Parse(source))
	})
	return func(data T) string {
		var text strings.Builder
		if err := parsed().Execute(&text, data); err != nil {
			// The template is built in, so this is a fault in Ralph and not in its input.
			panic(err)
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
