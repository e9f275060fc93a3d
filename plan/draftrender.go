package plan

import (
	"encoding/json"
	"regexp"
	"strings"
)

// JSON returns the draft as a prd.json, which ParseDraft reads back.
func (d Draft) JSON() []byte {
	type story struct {
		Story
		Passes bool `json:"passes"`
	}
	file := struct {
		Draft
		UserStories []story `json:"userStories"`
	}{Draft: d}
	for _, s := range d.UserStories {
		file.UserStories = append(file.UserStories, story{Story: s})
	}
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	// Strings and numbers always encode.
	_ = enc.Encode(file)
	return []byte(b.String())
}

// Markdown returns the draft in the headings format.
func (d Draft) Markdown() string {
	parts := []string{d.preamble(), "## Tasks"}
	for _, s := range d.UserStories {
		parts = append(parts,
			"### "+s.heading(),
			quoted(s.Description),
			s.dependsLine(),
			"**Acceptance criteria:**",
			s.boxes(),
			s.notes("**Notes:**"),
		)
	}
	return paragraphs(parts...) + "\n"
}

func (s Story) heading() string { return oneLine(s.ID+": "+s.Title, 2*titleBudget) }

// checklist returns the draft in the checklist format.
func (d Draft) checklist() string {
	parts := []string{d.preamble()}
	for _, s := range d.UserStories {
		details := paragraphs(quoted(s.Description), s.dependsLine(), s.boxes(), s.notes("**Notes:**"))
		parts = append(parts, "- [ ] "+s.heading(), indented(details))
	}
	return paragraphs(parts...) + "\n"
}

// indented nests text under a list item. Blank lines stay blank.
func indented(text string) string {
	var out strings.Builder
	for textLine := range strings.Lines(text) {
		if textLine != "\n" {
			out.WriteString("  ")
		}
		out.WriteString(textLine)
	}
	return out.String()
}

// spec returns the story as a file of the specs format.
func (s Story) spec() string {
	return paragraphs(
		"# "+oneLine(s.Title, titleBudget),
		"## Overview", quoted(s.Description), s.dependsLine(),
		"## Acceptance Criteria", s.boxes(),
		"## Out of Scope", "What the other specs in this folder cover.",
		s.notes("## Notes"),
	) + "\n"
}

func (d Draft) preamble() string {
	title := "# Plan"
	if name := oneLine(d.ProjectName, titleBudget); name != "" {
		title = "# " + name
	}
	if branch := oneLine(d.BranchName, titleBudget); branch != "" {
		return title + "\n\n**Branch name:** `" + branch + "`"
	}
	return title
}

func (s Story) boxes() string {
	lines := make([]string, len(s.AcceptanceCriteria))
	for i, criterion := range s.AcceptanceCriteria {
		lines[i] = "- [ ] " + oneLine(criterion, storyBudget)
	}
	return strings.Join(lines, "\n")
}

func (s Story) dependsLine() string {
	if len(s.DependsOn) == 0 {
		return ""
	}
	return "**Depends on:** " + oneLine(strings.Join(s.DependsOn, ", "), storyBudget)
}

func (s Story) notes(label string) string {
	if normalizeText(s.Notes) == "" {
		return ""
	}
	return paragraphs(label, quoted(s.Notes))
}

var plainSentence = regexp.MustCompile(`^\pL[^:|\n]*$`)

// quoted keeps a model's text from being read back as a heading, box or status.
func quoted(text string) string {
	text = normalizeText(strings.ReplaceAll(text, "\x00", ""))
	if text == "" || plainSentence.MatchString(text) {
		return text
	}
	return "> " + strings.ReplaceAll(text, "\n", "\n> ")
}
