package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ralph/assets"
	"ralph/gitops"
	"ralph/loop/agent/copilot"
	"ralph/loop/event"
	"ralph/loop/guard"
)

// Above these a diff is listed by file, and read in pages.
const (
	diffShown   = 40 << 10
	filesListed = 200
)

// review is a reviewer's session on one claim.
type review struct {
	*iteration
	tree    string
	verdict *event.Verdict
}

type (
	reviewing struct{ Role, Context string }
	dossier   struct {
		evidence
		Title, Body, Summary, Diff string
		Notes                      []string
		Files                      []event.FileChange
		More                       int
	}
	judging struct {
		Pass     *bool  `json:"pass"`
		Notes    string `json:"notes"`
		Criteria []struct {
			Criterion string       `json:"criterion"`
			Result    event.Result `json:"result" jsonschema:"met, unmet, or person if only one can judge"`
			Evidence  string       `json:"evidence"`
		} `json:"criteria,omitempty"`
	}
	paging struct {
		Path string `json:"path"`
		Page int    `json:"page,omitempty"`
	}
)

var (
	reviewerPrompt = assets.NewPrompt[reviewing]("reviewer")
	dossierPrompt  = assets.NewPrompt[dossier]("review")
)

func (v *review) spec() copilot.Spec {
	limits := v.started().Limits
	return copilot.Spec{
		Role: event.Reviewer, Dir: v.space.Root, Model: cmp.Or(v.settings.ReviewModel, v.started().Model), Settings: v.settings,
		Instructions: reviewerPrompt(reviewing{v.briefing.reviewer, v.book.Load().Context}),
		Timeout:      limits.IterationTimeout, Stall: limits.StallTimeout,
		Tools: []copilot.Tool{
			copilot.NewTool("review_verdict", "Give your verdict.", v.judge).Final(),
			copilot.NewTool("read_diff", "Read the change to a file or folder.", v.readDiff),
		},
	}
}

// review has the claim judged by a session that knows nothing of how it was made. No verdict is not a pass.
func (it *iteration) review(ctx context.Context, w guard.Work, e evidence) error {
	it.phase(event.PhaseReviewing)
	v := &review{iteration: it, tree: w.Tree}
	prompt, err := v.dossier(ctx, it.code(w.Changes), e)
	if err != nil {
		return err
	}
	spec := v.spec()
	spec.Emit = it.relay(ctx)
	it.trace("review", prompt)
	chat := it.runtime.Chat(spec)
	defer chat.Close()
	for _, text := range []string{prompt, "Call review_verdict now."} {
		if _, err = chat.Say(ctx, text); err != nil || v.verdict != nil {
			break
		}
	}
	if fault, ok := errors.AsType[*copilot.Fault](err); ok && slices.Contains([]copilot.FaultKind{copilot.ContextFull, copilot.Stalled, copilot.TimedOut}, fault.Kind) {
		err = nil
	}
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return err
	}
	if v.verdict == nil {
		it.emit(it.id, event.Reviewed{Verdict: event.Verdict{Notes: "The reviewer gave no verdict."}})
		return &objection{"The reviewer gave no verdict. If the work is complete, call finish_task again.", true}
	}
	it.emit(it.id, event.Reviewed{Verdict: *v.verdict})
	if v.verdict.Pass {
		return nil
	}
	notes := v.verdict.Notes
	for _, j := range v.verdict.Criteria {
		if j.Result == event.Unmet {
			notes += fmt.Sprintf("\nNot met: %s (%s)", j.Criterion, j.Evidence)
		}
	}
	it.rejections = append(it.rejections, it.secrets.Clean(strings.TrimSpace(notes)))
	return &objection{"The review failed: " + strings.TrimSpace(notes), true}
}

func (v *review) dossier(ctx context.Context, changes []gitops.Change, e evidence) (_ string, err error) {
	t := v.task(v.id)
	d := dossier{evidence: e, Summary: t.Summary, Notes: t.Notes}
	d.Title, d.Body = v.book.Load().wording(t)
	var paths []string
	lines := 0
	for _, c := range changes {
		paths, lines = append(paths, c.Path, cmp.Or(c.From, c.Path)), lines+c.Added+c.Removed
	}
	if len(changes) > 0 && len(changes) <= filesListed && lines < diffShown {
		d.Diff, err = v.repo.Diff(ctx, v.base, v.tree, paths...)
	}
	if d.Diff = v.secrets.Clean(d.Diff); d.Diff == "" || len(d.Diff) > diffShown {
		d.Diff, d.Files, d.More = "", fileChanges(changes[:min(len(changes), filesListed)]), max(len(changes)-filesListed, 0)
	}
	return dossierPrompt(d), err
}

func (v *review) judge(_ context.Context, j judging) copilot.Result {
	if j.Pass == nil {
		return copilot.Failure("Give pass, true or false.")
	}
	verdict := event.Verdict{Pass: *j.Pass, Notes: j.Notes}
	for _, c := range j.Criteria {
		c.Result = event.Result(strings.ToLower(string(c.Result)))
		if !slices.Contains([]event.Result{event.Met, event.Unmet, event.NeedsPerson}, c.Result) {
			return copilot.Failure("Each result is met, unmet or person.")
		}
		verdict.Pass = verdict.Pass && c.Result != event.Unmet
		verdict.Criteria = append(verdict.Criteria, event.Judgement(c))
	}
	v.verdict = &verdict
	return copilot.Result{Text: "Noted."}
}

// diffPage is below the size at which Copilot puts a tool's result into a file.
const diffPage = 16 << 10

func (v *review) readDiff(ctx context.Context, p paging) copilot.Result {
	if rel, ok := v.space.Rel(p.Path); ok {
		p.Path = rel
	}
	diff, err := v.repo.Diff(ctx, v.base, v.tree, cmp.Or(p.Path, "."))
	if err != nil {
		return copilot.Failure(err.Error())
	}
	diff = v.secrets.Clean(diff)
	pages, page := (len(diff)+diffPage-1)/diffPage, max(p.Page, 1)
	if page > pages {
		return copilot.Failure(fmt.Sprintf("The change to %s has %s.", p.Path, count(pages, "page")))
	}
	text := strings.ToValidUTF8(diff[(page-1)*diffPage:min(page*diffPage, len(diff))], "")
	return copilot.Result{Text: fmt.Sprintf("%s\n[page %d of %d]", text, page, pages)}
}
