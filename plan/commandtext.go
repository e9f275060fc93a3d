package plan

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file tells a command from the prose and the placeholders around it.

var (
	// leadingCode gives the code with which an item starts, after a label or a verb if it has one.
	leadingCode = regexp.MustCompile("^(?:([^`:]{1,40}):[*_]* +|(?i:run|execute) +)?[*_]*`([^`]+)`(.*)")
	// furtherCode gives the next of several commands in one item.
	furtherCode = regexp.MustCompile("^(?:,|,? and|,? then) +`([^`]+)`(.*)")
	// notForRalph finds a label that puts a command aside.
	notForRalph = regexp.MustCompile(`(?i)\b(not|never|don't|avoid|manual|manually|optional|note|example|expected)\b`)

	placeholder = regexp.MustCompile(`<[\w -]+>|\{\{|(^|[ =/])(\[[a-zA-Z][\w -]*\]|\{[\w-]+\})|(^| )(\.\.\.|…)( |$)|path/to/|^(?i:todo|tbd|n/a|none)\b`)
	programName = regexp.MustCompile(`^([a-z][a-z0-9_+-]*(\.\d+|\.exe|\.test)?|[\w.~-]*[/\\][\w./\\-]*\w)$`)
	// documentName is a file that is mentioned, and is no program.
	documentName = regexp.MustCompile(`\.(md|json|ya?ml|toml|txt|go|tsx?|jsx?|rs|java|html|css)$`)
	// proseWord is one that a sentence has, and that few commands have.
	proseWord = regexp.MustCompile(`^(the|a|an|that|sure|and|or|in|is|are|should|must|with|without|your|pass|passes|succeeds|through|here|-|–|—)$`)
	// usualProgram is how an item must start to be a command although it is not marked as code.
	usualProgram = regexp.MustCompile(`^(\./\S+|go|golangci-lint|npm|npx|pnpm|yarn|bun|deno|node|make|just|task|cargo|dotnet|mvn|gradle|composer|bundle|mix|swift|dart|flutter|pytest|python3?|uv|poetry|ruff|mypy|tox|bash|sh)( |$)`)
)

// commandsInItem reads a line of Markdown, without its bullet.
func commandsInItem(text string, isListed bool) []string {
	text = strings.ReplaceAll(text, noBreakSpace, " ")
	code := leadingCode.FindStringSubmatch(text)
	if code == nil {
		if isListed && usualProgram.MatchString(text) {
			return commandsInPlainText(text)
		}
		return nil
	}
	if notForRalph.MatchString(code[1]) {
		return nil
	}
	commands := commandsInBlock([]string{code[2]})
	for further := furtherCode.FindStringSubmatch(code[3]); further != nil; further = furtherCode.FindStringSubmatch(further[2]) {
		commands = append(commands, commandsInBlock([]string{further[1]})...)
	}
	return commands
}

// commandsInPlainText reads a text that is not marked as code, and may well be a sentence such as "npm test passes".
func commandsInPlainText(text string) []string {
	if strings.Contains(text, "`") || hasProseWord(text) {
		return nil
	}
	return commandsInBlock(strings.Split(text, "\n"))
}

func hasProseWord(text string) bool {
	return slices.ContainsFunc(strings.Fields(text), proseWord.MatchString)
}

// commandsInBlock reads lines of shell. Each command becomes a check of its own,
// so a line that changes the folder or a variable goes before each later one.
func commandsInBlock(lines []string) []string {
	var commands []string
	setUp := ""
	for _, statement := range statementsIn(withoutPrompts(lines)) {
		text := onOneLine(statement)
		program, _, _ := strings.Cut(text, " ")
		_, isChain := statement.Cmd.(*syntax.BinaryCmd)
		switch {
		case strings.Contains(text, "\n"), program == "set":
		case !isChain && slices.Contains([]string{"cd", "export", "source", "."}, program), onlyAssigns(statement):
			setUp += text + " && "
		case isCommand(statement):
			commands = append(commands, setUp+text)
		}
	}
	return commands
}

// withoutPrompts keeps only what was typed, if the lines are a terminal's with their output.
func withoutPrompts(lines []string) []string {
	var typed []string
	for _, text := range lines {
		if command, hasPrompt := strings.CutPrefix(text, "$ "); hasPrompt {
			typed = append(typed, command)
		}
	}
	if len(typed) == 0 {
		return lines
	}
	return typed
}

// statementsIn reads line by line if it cannot read the whole, so that one placeholder does not hide the commands beside it.
func statementsIn(lines []string) []*syntax.Stmt {
	lines = slices.DeleteFunc(slices.Clone(lines), func(text string) bool {
		beforeComment, _, _ := strings.Cut(text, " #")
		return placeholder.MatchString(beforeComment)
	})
	script, err := syntax.NewParser().Parse(strings.NewReader(strings.Join(lines, "\n")), "")
	if err == nil {
		return script.Stmts
	}
	if len(lines) == 1 {
		return nil
	}
	var statements []*syntax.Stmt
	for _, text := range lines {
		statements = append(statements, statementsIn([]string{text})...)
	}
	return statements
}

func onOneLine(statement *syntax.Stmt) string {
	var text strings.Builder
	// A strings.Builder takes every write.
	_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&text, statement)
	return strings.TrimSpace(text.String())
}

func onlyAssigns(statement *syntax.Stmt) bool {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	return isCall && len(call.Args) == 0
}

// isCommand goes by the first program that the statement calls.
func isCommand(statement *syntax.Stmt) bool {
	for node := range syntax.Preorder(statement) {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 {
			continue
		}
		program := call.Args[0].Lit()
		text := onOneLine(statement)
		isProse := hasProseWord(text) && !usualProgram.MatchString(text) && !strings.ContainsAny(text, "-/&|")
		return programName.MatchString(program) && !documentName.MatchString(program) && !isProse && !statement.Background
	}
	return false
}
