package agent

import (
	"cmp"
	"context"
	"strings"
)

// Claim is what the executor says of its task when it stops. Ralph decides whether it is true.
type Claim struct {
	Kind ClaimKind
	// Text is the summary, the reason for giving up, or the executor's last words.
	Text string
	// Learnings are facts about the project that would save later tasks time.
	Learnings []string
	// CommandRuns is Reply.CommandRuns.
	CommandRuns bool
}

// ClaimKind is how the executor stopped.
type ClaimKind int

// The kinds of claim.
const (
	Stopped  ClaimKind = iota // it said neither that the task is done nor that it cannot be done
	Finished                  // it says that the task is done
	GaveUp                    // it says that the task cannot be done
)

// Help is what the executor may ask of Ralph while it works.
type Help interface {
	// RunCheck runs one check by its name.
	RunCheck(ctx context.Context, name string) Message
	// AskUser returns the user's answer, or what to do without one.
	AskUser(ctx context.Context, question string, choices []string) string
}

// These are the arguments of the executor's tools.
type (
	finishArguments struct {
		Summary   string   `json:"summary"`
		Learnings []string `json:"learnings,omitempty" jsonschema:"facts about this project that would save later tasks time"`
	}
	giveUpArguments struct {
		Reason string `json:"reason"`
	}
	verifyArguments struct {
		Name string `json:"name"`
	}
	askArguments struct {
		Question string   `json:"question"`
		Choices  []string `json:"choices,omitempty"`
	}
	storyArguments struct {
		ID     string `json:"id,omitempty"`
		Passes *bool  `json:"passes,omitempty"`
		Notes  string `json:"notes,omitempty"`
	}
)

var (
	finishTool = FinalTool[finishArguments]("finish_task", "Say that the task is done.")
	giveUpTool = FinalTool[giveUpArguments]("give_up", "Say why the task cannot be done.")
	// Prompts that were written for other tools tell the model to call this one.
	storyTool = FinalTool[storyArguments]("update_story", "The same as finish_task.")
)

// ExecutorTools are the tools of a session that works on a task. help may be nil in a Spec that is only prepared.
func ExecutorTools(help Help, planHasStories bool) []Tool {
	verify := func(ctx context.Context, arguments verifyArguments) Message {
		return help.RunCheck(ctx, arguments.Name)
	}
	ask := func(ctx context.Context, arguments askArguments) Message {
		return Message{Text: help.AskUser(ctx, arguments.Question, arguments.Choices)}
	}
	tools := []Tool{
		finishTool,
		giveUpTool,
		HelperTool("ralph_verify", "Run one check by name.", verify),
		HelperTool("ask_user", "Ask only what you cannot find out or assume.", ask),
	}
	if planHasStories {
		tools = append(tools, storyTool)
	}
	return tools
}

// Executor is a conversation that works on one task, and returns claims.
type Executor struct {
	conversation *Conversation
	story        string
}

// OpenExecutor begins the conversation for a Spec that has ExecutorTools. story is the task's id in the plan.
func (c *Client) OpenExecutor(spec Spec, story string) *Executor {
	return &Executor{conversation: c.Open(spec), story: story}
}

// Work gives the executor its task, or Ralph's answer to its last claim, and returns its next claim.
func (e *Executor) Work(ctx context.Context, text string) (Claim, error) {
	// A claim that holds ends the session, so whatever follows one is a refusal.
	message := Failure(text)
	for {
		reply, err := e.conversation.Send(ctx, message)
		if err != nil {
			return Claim{}, err
		}
		if reply.Call == nil {
			claim := claimInWords(reply.Said)
			claim.CommandRuns = reply.CommandRuns
			return claim, nil
		}
		claim, mistake := e.claimInCall(reply.Call)
		if mistake == "" {
			return claim, nil
		}
		message = Mistake(mistake)
	}
}

// Steer is Conversation.Steer.
func (e *Executor) Steer(ctx context.Context, note string) error {
	return e.conversation.Steer(ctx, note)
}

// Close is Conversation.Close.
func (e *Executor) Close() { e.conversation.Close() }

// claimInCall reads the call of a final tool, or else says what is wrong with it.
func (e *Executor) claimInCall(call *Call) (claim Claim, mistake string) {
	switch call.Tool {
	case giveUpTool.Name:
		arguments, err := Arguments[giveUpArguments](call)
		if err != nil {
			return Claim{}, err.Error()
		}
		return Claim{Kind: GaveUp, Text: arguments.Reason}, ""
	case storyTool.Name:
		return e.claimInStory(call)
	}
	arguments, err := Arguments[finishArguments](call)
	if err != nil {
		return Claim{}, err.Error()
	}
	return Claim{Kind: Finished, Text: arguments.Summary, Learnings: arguments.Learnings}, ""
}

func (e *Executor) claimInStory(call *Call) (claim Claim, mistake string) {
	arguments, err := Arguments[storyArguments](call)
	if err != nil {
		return Claim{}, err.Error()
	}
	reopens := arguments.Passes != nil && !*arguments.Passes
	namesAnother := arguments.ID != "" && !strings.EqualFold(arguments.ID, e.story)
	if reopens || namesAnother {
		return Claim{}, "Nothing was changed. Only this task's story, " + e.story + ", can be marked, and only as done."
	}
	return Claim{Kind: Finished, Text: cmp.Or(arguments.Notes, "Done.")}, ""
}

// completionMarker is how prompts that were written for other tools have the model say that it is done.
const completionMarker = "<promise>COMPLETE</promise>"

// claimInWords takes the marker for a claim only on a last line of its own, so that a mere mention is none.
func claimInWords(said string) Claim {
	said = strings.TrimSpace(said)
	before, endsInMarker := strings.CutSuffix(said, completionMarker)
	onItsOwnLine := before == "" || strings.HasSuffix(strings.TrimRight(before, " \t"), "\n")
	if endsInMarker && onItsOwnLine {
		return Claim{Kind: Finished, Text: cmp.Or(strings.TrimSpace(before), "Done.")}
	}
	return Claim{Kind: Stopped, Text: said}
}
