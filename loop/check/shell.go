package check

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// shellReader turns a line of shell into steps.
type shellReader struct {
	// dir follows the line's cd commands.
	dir   string
	steps []step
}

// readList reads statements of which only the last decides the exit code.
func (r *shellReader) readList(statements []*syntax.Stmt, mayFail bool) {
	for i, statement := range statements {
		r.readStatement(statement, mayFail || i < len(statements)-1)
	}
}

func (r *shellReader) readStatement(statement *syntax.Stmt, mayFail bool) {
	mayFail = mayFail || statement.Negated || statement.Background
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		r.readCall(command, mayFail)
	case *syntax.BinaryCmd:
		r.readStatement(command.X, mayFail || command.Op != syntax.AndStmt)
		r.readStatement(command.Y, mayFail || command.Op == syntax.OrStmt)
	case *syntax.Subshell:
		dir := r.dir
		r.readList(command.Stmts, mayFail)
		r.dir = dir
	default:
		for node := range syntax.Preorder(statement) {
			if call, isCall := node.(*syntax.CallExpr); isCall {
				r.readCall(call, true)
			}
		}
	}
}

func (r *shellReader) readCall(call *syntax.CallExpr, mayFail bool) {
	made := step{dir: r.dir, mayFail: mayFail}
	for _, assignment := range call.Assigns {
		made.variables = append(made.variables, onOneLine(assignment))
	}
	for _, word := range call.Args {
		made.words = append(made.words, strings.Trim(onOneLine(word), `"'`))
	}
	made.words = withoutLauncher(made.words)
	switch {
	case len(made.words) == 0:
	case made.words[0] == "cd" && len(made.words) > 1:
		r.dir = path.Join(r.dir, made.words[1])
	default:
		r.steps = append(r.steps, made)
	}
}

// onOneLine writes a piece of shell out again.
func onOneLine(node syntax.Node) string {
	var text strings.Builder
	// A strings.Builder takes every write.
	_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&text, node)
	return strings.TrimSpace(text.String())
}

var (
	// A launcher only starts the program that follows it.
	launcher = regexp.MustCompile(`^(npx|bunx|uvx|(pnpm|npm|yarn|bundle) exec|(uv|poetry|pdm|pipenv|coverage) run|python3? -m|php|bash|sh)$`)
	// sameProgram has the other names of a program.
	sameProgram = map[string]string{"mvnw": "mvn", "gradlew": "gradle", "gmake": "make", "py.test": "pytest", "pip3": "pip"}
	// toolFolder is where a project keeps the programs that it has installed.
	toolFolder = regexp.MustCompile(`^(\./)?((vendor/bin|node_modules/\.bin|bin)/)?`)
)

// withoutLauncher gives "uv run pytest", "python -m pytest" and "pytest" the same words.
func withoutLauncher(words []string) []string {
	for size := 1; size <= 2 && size < len(words); size++ {
		if launcher.MatchString(strings.Join(words[:size], " ")) && !strings.HasPrefix(words[size], "-") {
			return withoutLauncher(words[size:])
		}
	}
	if len(words) == 0 {
		return nil
	}
	program := toolFolder.ReplaceAllString(words[0], "")
	if usual, has := sameProgram[program]; has {
		program = usual
	}
	return slices.Concat([]string{program}, words[1:])
}
