//go:build unix

package e2e

import (
	"regexp"
	"slices"
	"strings"

	"ralph/loop/event"
)

var (
	openingTag = regexp.MustCompile(`(?m)^<(\w+)>`)
	// readParts are the parts of the vendor's prompt that have been read, and agree with Ralph's rules for any role.
	readParts = strings.Fields(`environment_limitations prohibited_actions environment_context tools view grep rg code_search_tools
		custom_instruction exploration_and_reading_files tool_use_guidelines user_progress_updates preToolPreamble`)
	// executorsParts agree with them only for the role that changes files.
	executorsParts = strings.Fields(`code_change_instructions rules_for_code_changes linting_building_testing using_ecosystem_tools style
		tips_and_tricks bash shell_security edit tool_preferences system_notifications editing_constraints autonomy_and_persistence
		solution_persistence task_completion file_paths_for_edit_view_create search_and_edit_precision`)

	// These are subjects and not the vendor's sentences, so that advice which has been reworded is found too.
	unfitSubjects     = regexp.MustCompile(`(?i).*(sub-?agent|detach|session (workspace|folder|artifact)|guidance|clarifying|stop and ask|final answer|explanations? over).*`)
	executorsSubjects = regexp.MustCompile(`(?i).*(apply_patch|bash commands|shell commands|bias).*`)
)

// checkPrompts fails if Copilot's system prompt has changed in a way that gets past loop/agent/copilot/prompt.go.
// Read the whole prompt then, and change either the patterns there or the lists here.
func (w *world) checkPrompts() {
	w.Helper()
	for _, role := range []event.Role{event.Executor, event.Reviewer} {
		first := w.Requests(role)[0]
		w.Has(first.System, "<prohibited_actions>", "Ralph runs you")
		w.Lacks(strings.Join(first.Tools, " "), "workflow")
		known := readParts
		unfit := unfitSubjects.FindAllString(first.System, -1)
		if role == event.Executor {
			w.Has(first.System, "<shell_security>", "<task_completion>")
			known = slices.Concat(readParts, executorsParts)
		} else {
			unfit = append(unfit, executorsSubjects.FindAllString(first.System, -1)...)
		}
		for _, tag := range openingTag.FindAllStringSubmatch(first.System, -1) {
			if !slices.Contains(known, tag[1]) {
				unfit = append(unfit, tag[0])
			}
		}
		if len(unfit) > 0 {
			w.Errorf("as the %s, %s is told:\n%s", role, first.Model, strings.Join(unfit, "\n"))
		}
	}
}

var workspaceNumber = regexp.MustCompile(`[/\\]\d+[/\\]tree[/\\]`)

// inAnyWorkspace takes out of a system prompt what tells a run's workspaces apart, and puts its words on one line.
func inAnyWorkspace(system string) string {
	words := strings.Fields(workspaceNumber.ReplaceAllString(system, "/tree/"))
	return strings.Join(words, " ")
}
