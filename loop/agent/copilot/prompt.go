package copilot

import (
	"regexp"
	"slices"
	"strings"

	sdk "github.com/github/copilot-sdk/go"

	"ralph/loop/agent"
	"ralph/loop/event"
)

// The vendor's system prompt is written for a chat with a person, and differs between families of models.
// These patterns match the advice in it that does not hold under Ralph. None may match a safety rule.
var (
	adviceForNoRole = []string{
		// Worked examples repeat the sentence above them.
		element("example"),
		// A session has no sub-agents of the vendor's, and no folder of its own that outlasts it.
		line("Give sub-agents"),
		`; session artifacts[^.\n]*`,
		// No process outlives the session.
		`\* Use with [^\n]*detach: true[^\n]*\n(?:  [^\n]*\n)*`,
		// A session ends in a call of one of Ralph's tools, and not in a question or an answer.
		line("Ask for guidance"),
		line("Avoid unproductive loops"),
		` If unexpected changes conflict[^.\n]*\.`,
		element("preamble_messages"),
		// Gemini is told to explain where it could edit, and every task asks for a change.
		element("reduce_aggressive_code_changes"),
	}
	// A role that only reads has no shell and no tool that edits, and must not take its prompt for a task to carry out.
	adviceForTheExecutorAlone = []string{
		line("Chain related"),
		line("Suppress verbose output"),
		line("Prefer built-ins"),
		element("system_notifications"),
		element("tool_preferences"),
		element("editing_constraints"),
		element("file_paths_for_edit_view_create"),
		element("search_and_edit_precision"),
		element("autonomy_and_persistence"),
		element("solution_persistence"),
	}

	unfitForTheExecutor = anyOf(adviceForNoRole)
	unfitForReaders     = anyOf(slices.Concat(adviceForNoRole, adviceForTheExecutorAlone))
)

// element matches a part of the prompt that stands between two tags.
func element(tag string) string { return `(?s:<` + tag + `>.*?</` + tag + `>\n?)` }

// line matches an item of a list by its first words.
func line(start string) string { return `(?m:^[*-] ` + start + `.*\n?)` }

func anyOf(patterns []string) *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) }

// sections trims the vendor's prompt to what the role can use. Its safety rules and the project's instruction files are never touched.
func sections(spec agent.Spec) map[string]sdk.SectionOverride {
	unfit := unfitForReaders
	if spec.Role == event.Executor {
		unfit = unfitForTheExecutor
	}
	trim := sdk.SectionOverride{Transform: func(text string) (string, error) {
		return withoutAdvice(text, unfit, spec.Instructions), nil
	}}
	remove := sdk.SectionOverride{Action: sdk.SectionActionRemove}
	overrides := map[string]sdk.SectionOverride{
		sdk.SectionIdentity:            trim,
		sdk.SectionTone:                remove, // It is about chatting with a user.
		sdk.SectionGuidelines:          trim,
		sdk.SectionToolInstructions:    trim,
		sdk.SectionRuntimeInstructions: trim,
	}
	if spec.Role != event.Executor {
		overrides[sdk.SectionCodeChangeRules] = remove
		overrides[sdk.SectionGuidelines] = remove
		// The last instructions tell the model to persist until its change is verified.
		overrides[sdk.SectionLastInstructions] = remove
	}
	return overrides
}

// withoutAdvice trims one section. The runtime puts Ralph's instructions in the middle of one. They hold the
// user's words, so they stay whole, and they move to its end, after the advice that they override.
func withoutAdvice(section string, unfit *regexp.Regexp, instructions string) string {
	before, after, hasInstructions := strings.Cut(section, instructions)
	if !hasInstructions || instructions == "" {
		return unfit.ReplaceAllString(section, "")
	}
	advice := unfit.ReplaceAllString(before+after, "")
	return strings.TrimSpace(advice) + "\n\n" + instructions + "\n"
}
