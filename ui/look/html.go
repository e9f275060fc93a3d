package look

import (
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// escapeHTML escapes what Markdown takes for HTML. Glamour would drop it, and in what
// a model writes it is far more often List<String>. A comment stays hidden.
func escapeHTML(markdown string) string {
	if !strings.Contains(markdown, "<") {
		return markdown
	}
	var segments []text.Segment
	document := goldmark.DefaultParser().Parse(text.NewReader([]byte(markdown)))
	// Walk returns only the errors of the function that it is given.
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			segments = append(segments, htmlSegments(node, markdown)...)
		}
		return ast.WalkContinue, nil
	})

	var escaped strings.Builder
	copied := 0
	for _, segment := range segments {
		if segment.Start < copied {
			continue
		}
		escaped.WriteString(markdown[copied:segment.Start])
		escaped.WriteString(strings.ReplaceAll(markdown[segment.Start:segment.Stop], "<", "&lt;"))
		copied = segment.Stop
	}
	return escaped.String() + markdown[copied:]
}

// htmlSegments are the parts of the source that make a node, if that is HTML and no comment.
func htmlSegments(node ast.Node, source string) []text.Segment {
	var segments []text.Segment
	switch node := node.(type) {
	case *ast.RawHTML:
		segments = listSegments(node.Segments)
		if len(segments) > 0 && strings.HasPrefix(source[segments[0].Start:], "<!--") {
			return nil
		}
	case *ast.HTMLBlock:
		const comment = ast.HTMLBlockType2
		if node.HTMLBlockType == comment {
			return nil
		}
		segments = listSegments(node.Lines())
		if node.HasClosure() {
			segments = append(segments, node.ClosureLine)
		}
	}
	return segments
}

func listSegments(segments *text.Segments) []text.Segment {
	list := make([]text.Segment, segments.Len())
	for i := range list {
		list[i] = segments.At(i)
	}
	return list
}
