package check

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ralph/config"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

// Listed is a command that a plan or a workflow lists. Others may have written those, and the agent can edit them,
// so a search never reads them itself: it is given the commands that the run started with.
type Listed struct {
	Command string
	// Dir is where it runs, from the root.
	Dir string
	// Workflow is the file that it is from, or "" if it is the plan's.
	Workflow string
}

// Search says where to look for checks.
type Search struct {
	// Root is the work tree, and Dir where the user started, from there.
	Root, Dir string
	Settings  *config.Settings
	Listed    []Listed
	// Known are the checks that the run has already. What only repeats them is a duplicate.
	Known []Check
	// Choice is what the user has unticked and added for this run.
	Choice event.ChecksChosen
	// Listings may be nil.
	Listings *Listings
}

// Findings are the result of a Search, without the checks that the settings skip.
type Findings struct {
	Checks []Check
	// Duplicates need not run, since Checks do their work. They can still be called by name.
	Duplicates []Check
	// LeftOut are those that would do harm, or that are optional and not installed.
	LeftOut []LeftOut
}

// LeftOut is a check that does not run, and the reason.
type LeftOut struct {
	Check
	Reason string
}

// Notice tells the user of it.
func (l LeftOut) Notice() string {
	return fmt.Sprintf("The check %q is left out: %s", l.Name, phrase.Sentence(l.Reason))
}

// All are the checks that a name may stand for.
func (f Findings) All() []Check {
	all := slices.Concat(f.Checks, f.Duplicates)
	for _, each := range f.LeftOut {
		all = append(all, each.Check)
	}
	return all
}

// Find returns the checks of a project that has no plan.
func Find(root, dir string, s *config.Settings) []Check {
	return Search{Root: root, Dir: dir, Settings: s}.Run().Checks
}

// Run returns the configured checks, or else the project's scripts, what its files call for, the listed commands and the extra ones.
func (s Search) Run() Findings {
	tracer := newTracer(s.Root)
	if len(s.Settings.Checks) > 0 {
		configured := s.configured("checks", s.Settings.Checks)
		withoutSkipped := s.skipping(configured)
		return Findings{Checks: withKinds(withoutSkipped(slices.Clone(configured)), tracer)}
	}
	scripts := Scripts(s.Root)
	detected := Detect(s.Root, s.Dir, s.Listings)
	listed := s.listed()
	extra := s.extra()
	withoutSkipped := s.skipping(slices.Concat(scripts, detected, listed, extra))

	var found Findings
	var detectedChecks, listedChecks []Check
	for _, c := range withoutSkipped(detected) {
		detectedChecks = found.admit(detectedChecks, c, tracer)
	}
	for _, c := range withoutSkipped(listed) {
		listedChecks = found.admit(listedChecks, c, tracer)
	}
	known := slices.Clone(s.Known)
	for i, c := range known {
		known[i].steps = tracer.trace(c.Dir, c.Command)
	}
	// Of two that do the same the first gives way, so a listed command yields to a detected one.
	listedChecks = found.withoutDuplicates(listedChecks, detectedChecks, known)
	detectedChecks = found.withoutDuplicates(detectedChecks, listedChecks, known)
	found.Checks = slices.Concat(withoutSkipped(scripts), detectedChecks, listedChecks)
	for _, c := range withoutSkipped(extra) {
		if !slices.ContainsFunc(found.Checks, func(other Check) bool { return other.Name == c.Name }) {
			found.Checks = append(found.Checks, c)
		}
	}
	found.Checks = withKinds(found.Checks, tracer)
	return found
}

// extra are the user's own checks that run beside the detected ones.
func (s Search) extra() []Check {
	checks := s.configured("extraChecks", s.Settings.ExtraChecks)
	// These run at the root, as they will once they are saved in the repository's settings.
	for _, command := range s.Choice.Added {
		checks = append(checks, Check{Check: config.Check{Name: command, Command: command}})
	}
	for i, c := range checks {
		checks[i].usesVirtualEnv = pythonCommand.MatchString(c.Command)
	}
	return checks
}

// configured makes checks of the value of the setting with that key.
func (s Search) configured(key string, value []config.Check) []Check {
	// A command that the repository did not set is meant from where the user typed it.
	dir := s.Dir
	if s.Settings.Origin(key).InRepo {
		dir = ""
	}
	var checks []Check
	for _, configured := range value {
		checks = append(checks, Check{Check: configured, Dir: dir})
	}
	return checks
}

func (s Search) listed() []Check {
	var checks []Check
	for _, listed := range s.Listed {
		c := commandCheck(listed.Command, path.Clean(listed.Dir))
		// A workflow installs its own tools, and a script that the plan names may be one that a task is to write.
		program, _, _ := strings.Cut(c.Command, " ")
		c.isOptional = listed.Workflow != "" || strings.Contains(program, "/")
		if listed.Workflow != "" && c.Dir != "." {
			c.Name = c.Dir + ": " + c.Name
		}
		checks = append(checks, c)
	}
	return checks
}

// skipping returns a function that takes the skipped checks out of a list. all are those that a name may stand for.
func (s Search) skipping(all []Check) (withoutSkipped func([]Check) []Check) {
	isSkipped := func(c Check) bool {
		return slices.ContainsFunc(s.Skipped(), func(name string) bool {
			// "npm test" is also the command of "web: npm test", which stays if another check has that very name.
			isTaken := slices.ContainsFunc(all, func(other Check) bool { return other.Name == name })
			return c.Name == name || !isTaken && c.Named(name)
		})
	}
	return func(checks []Check) []Check { return slices.DeleteFunc(checks, isSkipped) }
}

// Skipped names the checks that the settings or the user's choice leave out.
func (s Search) Skipped() []string {
	// Checks that are configured later replace the ones that the choice was about.
	if len(s.Settings.Checks) > 0 {
		return s.Settings.SkipChecks
	}
	return slices.Concat(s.Settings.SkipChecks, s.Choice.Unticked)
}

// admit adds a check to a list, or notes why it is left out.
func (f *Findings) admit(checks []Check, c Check, tracer *tracer) []Check {
	c.steps = tracer.trace(c.Dir, c.Command)
	reason := harm(c.steps)
	if reason == "" && c.isOptional {
		reason = c.notInstalled(tracer.root)
	}
	if reason != "" {
		f.LeftOut = append(f.LeftOut, LeftOut{c, reason})
		return checks
	}
	return append(checks, c)
}

// notInstalled says what an optional check lacks, or is "".
func (c Check) notInstalled(root string) string {
	program, _, _ := strings.Cut(c.Command, " ")
	missing := c.Missing(root)
	if bin := c.virtualEnv(root); bin != "" && !isInstalled(filepath.Join(bin, program), "") && !isInstalled(program, "") {
		missing = program
	}
	if missing != "" {
		return missing + " was not found"
	}
	isNode := slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, program)
	if isNode && (project{root, c.Dir}).lacksNodeModules() {
		return "its dependencies are not installed"
	}
	return ""
}

// withoutDuplicates leaves out each check whose work is done by those that stay, by the others, or by known ones.
func (f *Findings) withoutDuplicates(checks, others, known []Check) []Check {
	var kept []Check
	for i, c := range checks {
		isKnown := slices.ContainsFunc(known, func(k Check) bool { return k.Name == c.Name })
		if !isKnown && c.repeats(slices.Concat(kept, checks[i+1:], others, known)) {
			f.Duplicates = append(f.Duplicates, c)
			continue
		}
		kept = append(kept, c)
	}
	return kept
}
