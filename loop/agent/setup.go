package agent

// Setup is what an agent has loaded of the user's own configuration for a checkout.
type Setup struct {
	Parts []SetupPart `json:"parts,omitempty"`
	// Commands are those that the repository would have the agent run, such as hooks and servers. Others may have written them.
	// Each is a line for people, which changes whenever the command does.
	Commands []string `json:"commands,omitempty"`
	// Warnings say what could not be loaded.
	Warnings []string `json:"warnings,omitempty"`
}

// SetupPart is all that was loaded of one kind, such as the skills.
type SetupPart struct {
	Kind  string   `json:"kind"`
	Names []string `json:"names"`
}

// Approval is a call that a person has to agree to, because a hook or an organisation's policy says so.
type Approval struct {
	// Call is the command, or the tool with its arguments.
	Call string
	// Reason is a sentence that says who asks, and why.
	Reason string
}

// Refusal is what the model and the user are told when nobody has agreed.
func (a Approval) Refusal() string {
	return "`" + a.Call + "` needs a person's approval, and nobody gave it. " + a.Reason
}
