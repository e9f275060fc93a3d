package phrase

import "strings"

// Part is a stretch of Markdown that is all prose, or all one fenced block of code.
type Part struct {
	Text     string // of code, without its fences and their indent
	IsCode   bool
	Language string // as the opening fence names it
	Indent   int    // of the opening fence, as inside a list
}

// SplitCode cuts Markdown at its code fences. A fence that is never closed runs to the end.
func SplitCode(markdown string) []Part {
	var parts []Part
	var current Part
	var text strings.Builder
	startPart := func(next Part) {
		if current.Text = text.String(); current.Text != "" {
			parts = append(parts, current)
		}
		text.Reset()
		current = next
	}
	fence := ""
	for line := range strings.Lines(markdown) {
		trimmed := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " "))
		fence = FenceAfter(trimmed, fence)
		switch {
		case fence != "" && !current.IsCode:
			language, _, _ := strings.Cut(strings.TrimSpace(trimmed[len(fence):]), " ")
			startPart(Part{IsCode: true, Language: language, Indent: indent})
		case fence == "" && current.IsCode:
			startPart(Part{})
		default:
			text.WriteString(line[min(indent, current.Indent):])
		}
	}
	startPart(Part{})
	return parts
}

// FenceAfter is the mark of the code block that is open after a line, given the one that was open before it.
func FenceAfter(line, open string) string {
	if open != "" {
		closes := strings.HasPrefix(line, open) && strings.Trim(line, "`~") == ""
		if closes {
			return ""
		}
		return open
	}
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	language := strings.TrimLeft(line, line[:1])
	if strings.Contains(language, "`") {
		return "" // It is inline code at the start of a line.
	}
	return strings.TrimSuffix(line, language)
}
