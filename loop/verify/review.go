package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ralph/assets"
	"ralph/config"
	"ralph/gitops"
	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
	"ralph/loop/picture"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/loop/secret"
)

// Reviewer has claims judged in read-only sessions that know nothing of how the work was made.
type Reviewer struct {
	Agent *agent.Client
	// Role is the reviewer's standing instructions.
	Role     string
	Settings *config.Settings
	Recorder *recorder.Recorder
	Plans    *planstore.Store
	Secrets  *secret.Set
	Pictures *picture.Finder
}

type (
	// reviewerData fills the template of the reviewer's instructions.
	reviewerData struct{ Role, Context string }
	// reviewData fills the template of one review's prompt.
	reviewData struct {
		evidence
		Title, Body, Summary, Proof, Change string
		LeftOut                             []gitops.Exclusion
		Notes                               []string
	}
	verdictArguments struct {
		Pass     *bool  `json:"pass"`
		Notes    string `json:"notes"`
		Criteria []struct {
			Criterion string       `json:"criterion"`
			Result    event.Result `json:"result" jsonschema:"met, unmet, or person if only one can judge"`
			Evidence  string       `json:"evidence"`
		} `json:"criteria,omitempty"`
	}
)

var (
	reviewerPrompt = assets.NewPrompt[reviewerData]("reviewer")
	reviewPrompt   = assets.NewPrompt[reviewData]("review")
	verdictTool    = agent.FinalTool[verdictArguments]("review_verdict", "Give your verdict.")
)

// Prepare has the session for a review in that folder made ahead, while the executor works.
func (r *Reviewer) Prepare(dir string) { r.Agent.Prepare(r.taskSpec(dir, diffReader{})) }

// PrepareForBranch has the session for the review of the whole made ahead, if the task that is being verified will call for one.
func (r *Reviewer) PrepareForBranch(dir string) {
	if recorder.Read(r.Recorder, (*event.State).Finished)+1 >= tasksBeforeBranchReview {
		r.Agent.Prepare(withBranchTools(r.spec(dir), diffReader{}))
	}
}

// ReviewerSpec describes a reviewer's session, but for its folder, tools and output. about is what the plan says of itself,
// and model is the one to use unless the settings name another for reviews.
func ReviewerSpec(role, about string, settings *config.Settings, model string, limits event.Limits) agent.Spec {
	return agent.Spec{
		Role:         event.Reviewer,
		Model:        settings.Reviewing(model),
		Instructions: reviewerPrompt(reviewerData{Role: role, Context: about}),
		Settings:     settings,
		Timeout:      limits.IterationTimeout,
		Stall:        limits.StallTimeout,
	}
}

func (r *Reviewer) spec(dir string) agent.Spec {
	run := r.Recorder.Run()
	spec := ReviewerSpec(r.Role, r.Plans.Current().Content.Context, r.Settings, run.Model, run.Limits)
	spec.Dir = dir
	return spec
}

func (r *Reviewer) taskSpec(dir string, diff diffReader) agent.Spec {
	spec := r.spec(dir)
	spec.Tools = []agent.Tool{verdictTool, diff.tool()}
	return spec
}

// reviewSubject is all that a review needs of a claim. It stays as it is while the checks move the workspace on.
type reviewSubject struct {
	task, root string
	work       guard.Work
	diff       diffReader
	evidence   evidence
	emit       func(event.Body)
}

func (r *Reviewer) subjectOf(claim Claim, known evidence) reviewSubject {
	rules := claim.Site.Guard()
	diff := diffReader{repo: rules.Work.Repo, from: rules.Base, to: claim.Work.Tree, secrets: r.Secrets}
	return reviewSubject{task: claim.Task, root: rules.Work.Root, work: claim.Work, diff: diff, evidence: known, emit: claim.Emit}
}

// ask returns the reviewer's answer.
func (r *Reviewer) ask(ctx context.Context, subject reviewSubject) (event.Verdict, error) {
	if halt := recorder.Read(r.Recorder, r.capBeforeReview); halt != nil {
		return event.Verdict{}, halt
	}
	prompt, err := r.prompt(ctx, subject)
	if err != nil {
		return event.Verdict{}, err
	}
	if r.Settings.Verbose {
		r.Recorder.Emit(subject.task, event.Trace{Kind: "review", Text: prompt})
	}
	spec := r.taskSpec(subject.root, subject.diff)
	spec.Emit = subject.emit
	spec.Images = r.Pictures.Of(r.Recorder.Task(subject.task), subject.root)
	conversation := r.Agent.Open(spec)
	defer conversation.Close()
	return askForVerdict(ctx, conversation, prompt, readVerdict)
}

// addAnswer adds what ask has returned to the verdict of the checks. No answer is not a pass.
func (r *Reviewer) addAnswer(task string, verdict Verdict, answer event.Verdict, err error) (Verdict, error) {
	if errors.Is(err, ErrNoVerdict) || agent.IsSpent(err) {
		r.Recorder.Emit(task, event.Reviewed{Verdict: event.Verdict{Notes: "The reviewer gave no verdict."}})
		verdict.Objection = "The reviewer gave no verdict. If the work is complete, call finish_task again."
		verdict.Final = true
		return verdict, nil
	}
	if err != nil {
		return verdict, err
	}
	answer.Criteria = append(answer.Criteria, unanswered(r.Recorder.Task(task).Criteria, answer.Criteria)...)
	r.Recorder.Emit(task, event.Reviewed{Verdict: answer})
	if !answer.Pass {
		verdict.ReviewNotes = r.Secrets.Clean(reasons(answer))
		verdict.Objection = "The review failed: " + verdict.ReviewNotes
		verdict.Final = true
	}
	return verdict, nil
}

// capBeforeReview keeps a review from being paid for and then cut off. One by a model of its own may be free, and is let try.
func (r *Reviewer) capBeforeReview(s *event.State) *event.Halt {
	mayBeFree := r.Settings.ReviewModel != "" && r.Settings.ReviewModel != s.Run.Model
	return s.SpendingCap(mayBeFree)
}

func (r *Reviewer) prompt(ctx context.Context, subject reviewSubject) (string, error) {
	t := r.Recorder.Task(subject.task)
	data := reviewData{evidence: subject.evidence, Summary: t.Summary, Notes: t.UsersNotes()}
	if t.Proof.WasTried() {
		data.Proof = phrase.Proof(t.Proof)
	}
	data.LeftOut = slices.DeleteFunc(slices.Clone(subject.work.LeftOut), func(each gitops.Exclusion) bool { return !each.IsForContent() })
	data.Title, data.Body = r.Plans.Current().Wording(t)
	var err error
	data.Change, err = subject.diff.show(ctx, r.Plans.Files().Without(subject.work.Changes))
	return reviewPrompt(data), err
}

// ErrNoVerdict is wrapped by the error of a review that has ended without an answer.
var ErrNoVerdict = errors.New("the reviewer gave no verdict")

// askForVerdict goes on until the reviewer gives a verdict that can be read. If it stops without one, it is reminded once.
func askForVerdict[V any](ctx context.Context, conversation *agent.Conversation, prompt string, read func(*agent.Call) (V, string)) (V, error) {
	var none V
	message := agent.Message{Text: prompt}
	reminded := false
	for {
		reply, err := conversation.Send(ctx, message)
		switch {
		case err != nil:
			return none, err
		case reply.Call == nil && reminded:
			return none, ErrNoVerdict
		case reply.Call == nil:
			reminded = true
			message = agent.Message{Text: "Call review_verdict now."}
			continue
		}
		verdict, mistake := read(reply.Call)
		if mistake == "" {
			return verdict, nil
		}
		message = agent.Mistake(mistake)
	}
}

// readVerdict reads a call of review_verdict, or else says what is wrong with it. A pass with an unmet criterion is no pass.
func readVerdict(call *agent.Call) (verdict event.Verdict, mistake string) {
	arguments, err := agent.Arguments[verdictArguments](call)
	if err != nil {
		return verdict, err.Error()
	}
	if arguments.Pass == nil {
		return verdict, "Give pass, true or false."
	}
	verdict = event.Verdict{Pass: *arguments.Pass, Notes: arguments.Notes}
	for _, criterion := range arguments.Criteria {
		criterion.Result = event.Result(strings.ToLower(string(criterion.Result)))
		if !slices.Contains([]event.Result{event.Met, event.Unmet, event.NeedsPerson}, criterion.Result) {
			return verdict, "Each result is met, unmet or person."
		}
		if criterion.Result == event.Unmet {
			verdict.Pass = false
		}
		verdict.Criteria = append(verdict.Criteria, event.Judgement(criterion))
	}
	return verdict, ""
}

// reasons puts a failed review into words for the agent.
func reasons(verdict event.Verdict) string {
	text := verdict.Notes
	for _, judgement := range verdict.Criteria {
		if judgement.Result == event.Unmet {
			text += fmt.Sprintf("\nNot met: %s (%s)", judgement.Criterion, judgement.Evidence)
		}
	}
	return strings.TrimSpace(text)
}
