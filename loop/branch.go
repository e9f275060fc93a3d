package loop

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ralph/gitops"
	"ralph/loop/phrase"
	"ralph/plan"
)

// chooseBranch names a new run's branch. The notice says why it is not the one that the plan asks for.
func chooseBranch(o Options, p *plan.Plan) (name, notice string, err error) {
	protected, err := o.Repo.Protected()
	if err != nil {
		return "", "", err
	}
	isProtected := func(name string) bool {
		return slices.ContainsFunc(protected, func(other string) bool { return strings.EqualFold(other, name) })
	}
	switch named := o.Settings.Branch; {
	case isProtected(named):
		return "", "", fmt.Errorf("a run is never on %s, the default branch: leave --branch out, or name another", named)
	case hasOlderPlan(o.Repo, named, p):
		return "", "", fmt.Errorf("the branch %s lacks the plan as it is here: merge this branch into it, switch to it, or name another", named)
	case named != "":
		return named, "", o.Repo.CheckBranchName(named)
	}
	wanted := p.Branch
	switch {
	case isProtected(wanted):
		notice = fmt.Sprintf("The plan's branchName, %s, is the default branch, so the run gets a branch of its own.", wanted)
		wanted = ""
	case hasOlderPlan(o.Repo, wanted, p):
		notice = fmt.Sprintf("The plan's branch, %s, lacks the plan as it is here, so the run gets a new one.", wanted)
	case wanted != "" && (!o.Redo || p.Format == plan.Feedback):
		return wanted, "", o.Repo.CheckBranchName(wanted)
	}
	wanted = cmp.Or(wanted, o.Settings.BranchPrefix+slug(topic(p)))
	name = wanted
	for n := 2; o.Repo.Tip(name) != "" || isProtected(name); n++ {
		name = fmt.Sprintf("%s-%d", wanted, n)
	}
	return name, notice, o.Repo.CheckBranchName(name)
}

// hasOlderPlan reports whether a branch exists that lacks what was committed to the plan here. A run on it would miss tasks.
func hasOlderPlan(repo *gitops.Repo, branch string, p *plan.Plan) bool {
	planPath, inside := repo.Rel(p.Path)
	if branch == "" || !inside || repo.Tip(branch) == "" {
		return false
	}
	isPlan := func(path string) bool { return path == planPath || strings.HasPrefix(path, planPath+"/") }
	differsFromHead := func(commit string) bool {
		changed, _ := repo.ChangedPaths(commit, "HEAD") // with no history in common, the branch is taken as it is
		return slices.ContainsFunc(changed, isPlan)
	}
	tip := repo.Tip(branch)
	return differsFromHead(tip) && differsFromHead(repo.MergeBase(tip, "HEAD"))
}

// topic is what a plan's branch is named after.
func topic(p *plan.Plan) string {
	switch {
	case p.Format == plan.GitHub && len(p.Tasks) == 1:
		return "issue " + p.Tasks[0].ID + " " + p.Tasks[0].Title
	case p.Format == plan.GitHub:
		return "issues"
	case p.Format.IsTracked():
		return p.Name
	case p.Path == "":
		return p.Tasks[0].Title
	}
	file := path.Base(strings.ReplaceAll(p.Path, `\`, "/"))
	return strings.TrimSuffix(file, path.Ext(file))
}

var notWord = regexp.MustCompile(`[^\pL\pN]+`)

// slug makes text a part of a branch's name.
func slug(text string) string {
	short := phrase.Line(norm.NFC.String(text), 40)
	dashed := notWord.ReplaceAllString(strings.ToLower(short), "-")
	return cmp.Or(strings.Trim(dashed, "-"), "task")
}
