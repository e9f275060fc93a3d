package look

import (
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// literalTags escapes what Markdown takes for HTML. Glamour would drop it, and in what
// a model writes it is far more often List<String>. A comment stays hidden.
func literalTags(markdown string) string {
	if !strings.Contains(markdown, "<") {
		return markdown
	}
	var out strings.Builder
	done := 0
	escape := func(s text.Segment) {
		if s.Start >= done {
			out.WriteString(markdown[done:s.Start] + strings.ReplaceAll(markdown[s.Start:s.Stop], "<", "&lt;"))
			done = s.Stop
		}
	}
	document := goldmark.DefaultParser().Parse(text.NewReader([]byte(markdown)))
	_ = ast.Walk(document, func(n ast.Node, _ bool) (ast.WalkStatus, error) { // the walker returns no error
		switch n := n.(type) {
		case *ast.RawHTML:
			if n.Segments.Len() > 0 && strings.HasPrefix(markdown[n.Segments.At(0).Start:], "<!--") {
				break
			}
			for i := range n.Segments.Len() {
				escape(n.Segments.At(i))
			}
		case *ast.HTMLBlock:
			if n.HTMLBlockType == ast.HTMLBlockType2 {
				break
			}
			for i := range n.Lines().Len() {
				escape(n.Lines().At(i))
			}
			if n.HasClosure() {
				escape(n.ClosureLine)
			}
		}
		return ast.WalkContinue, nil
	})
	return out.String() + markdown[done:]
}
