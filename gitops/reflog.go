package gitops

import (
	"cmp"
	"slices"
	"strings"
)

const agentName = "Ralph agent"

// AgentEnv belongs in an agent's environment. Git then signs its log of refs with that name, which tells the agent's moves from the user's.
const AgentEnv = "GIT_COMMITTER_NAME=" + agentName

// RefMove is one line of a ref's log.
type RefMove struct {
	To      string
	ByAgent bool
}

// Reflog tells who has moved a repository's refs.
type Reflog struct{ repo *Repo }

// ReflogOf returns a repository's log of refs.
func ReflogOf(repo *Repo) Reflog { return Reflog{repo: repo} }

// MovesSince lists how a ref has moved since it was last at a commit, the latest move first. A ref without a log shows none.
func (l Reflog) MovesSince(ref, commit string) []RefMove {
	listed, _ := l.repo.git("log", "--walk-reflogs", "--max-count=500", "--format=%H %gn", ref, "--")
	var moves []RefMove
	for line := range strings.Lines(listed) {
		to, who, _ := strings.Cut(strings.TrimSpace(line), " ")
		if to == commit {
			break
		}
		moves = append(moves, RefMove{To: to, ByAgent: who == agentName})
	}
	return moves
}

// AgentHasMoved reports whether an agent has moved a branch since it was at a commit.
func (l Reflog) AgentHasMoved(branch, since string) bool {
	return slices.ContainsFunc(l.MovesSince(heads+branch, since), func(move RefMove) bool { return move.ByAgent })
}

// UsersTip is where the user has last put a branch since it was at a commit, or that commit if they have not moved it.
// Without a log, every move is taken for theirs.
func (l Reflog) UsersTip(branch, since string) string {
	moves := l.MovesSince(heads+branch, since)
	if len(moves) == 0 {
		return cmp.Or(l.repo.Tip(branch), since)
	}
	for _, move := range moves {
		if !move.ByAgent {
			return move.To
		}
	}
	return since
}
