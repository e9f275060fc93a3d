package guard

import "slices"

// beadsReaders are the commands of bd that change no issue.
var beadsReaders = []string{
	"", "blocked", "children", "count", "graph", "help", "info", "list", "memories", "prime",
	"quickstart", "ready", "recall", "search", "show", "stale", "stats", "status", "version", "where",
}

// judgeBeads lets the agent only read. A workspace's copy of .beads can lead to the user's own
// database server, and the instructions that Beads gives a project tell every agent to close its issue.
func judgeBeads(args []string) *Refusal {
	words := append(operands(args), "", "")
	readsLinks := words[0] == "dep" && (words[1] == "tree" || words[1] == "list")
	if readsLinks || slices.Contains(beadsReaders, words[0]) {
		return nil
	}
	return refuse("You may only read Beads, as with `bd show` and `bd list`. Ralph closes an issue once its work is verified. " +
		"Name any further work in your summary.")
}
