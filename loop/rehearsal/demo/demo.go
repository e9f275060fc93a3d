// Package demo is the script of `ralph demo`: a task that passes, one that fails a check and is mended,
// and one that the reviewer sends back. Each answers the user's comments. It imports loop/rehearsal, loop/event and assets.
package demo

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"ralph/assets"
	"ralph/loop/event"
	"ralph/loop/rehearsal"
)

// Goal is what the script plans, whatever it is asked.
const Goal = "A command that says how long a text takes to read"

const (
	wordsTask   = "Count the words in a text"
	minutesTask = "Estimate the reading time"
	commandTask = "Add a command line"

	missingFileCheck = "if (!existsSync(file)) {\n  console.error(`no such file: ${file}`);\n  process.exit(1);\n}\n"
)

// project is the folder that the demo runs in. The script looks at it, so that it plays on from any checkpoint.
type project string

// workingDir finds where Copilot tells the model that it works. For a task that is a workspace, and not the user's checkout.
var workingDir = regexp.MustCompile(`(?m)Current working directory: (.*\S)`)

// Script plays the demo with a pause between words. It works in dir unless a session names another folder.
func Script(dir string, pace time.Duration) rehearsal.Script {
	return func(r rehearsal.Request) (reply rehearsal.Reply) {
		p := project(dir)
		if named := workingDir.FindStringSubmatch(r.System); named != nil {
			p = project(named[1])
		}
		switch r.Role() {
		case event.Planner:
			reply = p.plan(r)
		case event.Reviewer:
			reply = p.review(r)
		case event.Executor:
			reply = p.work(r)
		}
		reply.Pace = pace
		reply.Delay = 8 * pace
		return reply
	}
}

func (p project) path(file string) string { return filepath.Join(string(p), file) }

func (p project) read(file string) string {
	// A file that is not there yet counts as empty.
	data, _ := os.ReadFile(p.path(file))
	return string(data)
}

func (p project) view(file string) rehearsal.Reply {
	return rehearsal.Use("view", rehearsal.Args{"path": p.path(file)})
}

func (p project) create(file string) rehearsal.Reply {
	if p.read(file) != "" {
		return p.view(file)
	}
	return rehearsal.Use("create", rehearsal.Args{"path": p.path(file), "file_text": assets.DemoWork(file)})
}

func (p project) edit(file, old, with string) rehearsal.Reply {
	return rehearsal.Use("edit", rehearsal.Args{"path": p.path(file), "old_str": old, "new_str": with})
}

var plannerQuestions = []event.Inquiry{
	{Question: "How fast is the reader?", Options: []string{"200 words a minute", "A flag sets it"}},
	{Question: "Where does the text come from?", Options: []string{"A file", "Standard input", "Both"}},
	{Question: "How exact is the answer?", Options: []string{"Whole minutes", "Minutes and seconds"}},
}

func (p project) plan(r rehearsal.Request) rehearsal.Reply {
	look := p.view("package.json").Saying("I will look at the project first.")
	submit := rehearsal.Use("submit_plan", json.RawMessage(assets.DemoWork("plan.json"))).
		Saying("This model is a script, so its plan is the same whatever it is told.")
	if !strings.Contains(r.Prompt, "call ask_questions") {
		return r.Play(look, submit)
	}
	ask := rehearsal.Use("ask_questions", map[string][]event.Inquiry{"questions": plannerQuestions})
	return r.Play(look, ask, submit)
}

func (p project) work(r rehearsal.Request) rehearsal.Reply {
	if reply, hasComments := p.answerComments(r); hasComments {
		return reply
	}
	switch r.Task() {
	case wordsTask:
		return p.countWords(r)
	case minutesTask:
		return p.estimateMinutes(r)
	case commandTask:
		return p.addCommand(r)
	default:
		return rehearsal.Use("give_up", rehearsal.Args{"reason": "this model is a script, and knows only the demo's three tasks"})
	}
}

// countWords is the task that passes at once.
func (p project) countWords(r rehearsal.Request) rehearsal.Reply {
	write := p.create("words.js").And(p.create("words.test.js"))
	write.Text = "The project uses **ES modules** and Node's own test runner, so this needs no dependency."
	write.Reasoning = "Splitting on white space leaves empty strings at both ends, so those have to go."
	finish := rehearsal.Finish("Added countWords, with tests.", "Tests are *.test.js beside the code, run by node --test.")
	return r.Play(write, rehearsal.Shell("node --test"), finish)
}

// estimateMinutes is the task that fails a check, and is mended.
func (p project) estimateMinutes(r rehearsal.Request) rehearsal.Reply {
	switch {
	case r.Turn == 0:
		return p.create("minutes.js").And(p.create("minutes.test.js")).Saying("I will build this on `countWords`.")
	case strings.Contains(r.Last, "The check `"):
		return p.edit("minutes.js", "Math.round", "Math.ceil").
			Saying("The check is right: 201 words round *down*. A started minute needs `Math.ceil`.")
	default:
		return rehearsal.Finish("Added minutes, with tests.").Saying("That should do it.")
	}
}

// addCommand is the task that the reviewer sends back.
func (p project) addCommand(r rehearsal.Request) rehearsal.Reply {
	if p.handlesMissingFile() {
		return rehearsal.Finish("Added cli.js, which reports a missing file in one line.")
	}
	if wasSentBack := strings.Contains(r.Prompt+r.Last, "The review failed"); wasSentBack && p.read("cli.js") != "" {
		return p.edit("cli.js", "console.log(", missingFileCheck+"console.log(").
			Saying("The reviewer found that a missing file ends in a stack trace. I will check for it first.")
	}
	write := p.create("cli.js").Saying("A few lines on top of `minutes` are enough.")
	return r.Play(write, rehearsal.Finish("Added cli.js."))
}

func (p project) handlesMissingFile() bool {
	return strings.Contains(p.read("cli.js"), missingFileCheck)
}

func (p project) review(r rehearsal.Request) rehearsal.Reply {
	switch r.Task() {
	case wordsTask:
		return rehearsal.Judge(true, "Both cases are tested.",
			met("Any white space parts words", "words.test.js:5"),
			met("An empty text has 0 words", "words.test.js:6"))
	case minutesTask:
		return rehearsal.Judge(true, "It rounds up, and a test holds that.",
			met("400 words take 2 minutes", "minutes.test.js:5"),
			met("A started minute counts as a whole one", "minutes.js:6"))
	default:
		return p.reviewCommand()
	}
}

func (p project) reviewCommand() rehearsal.Reply {
	prints := met(`It prints a time such as "3 min"`, "the last line of cli.js")
	missing := met("A missing file gives a one-line message and exit code 1", "cli.js:5")
	if p.handlesMissingFile() {
		return rehearsal.Judge(true, "A missing file is handled now.", prints, missing)
	}
	missing.Result = event.Unmet
	missing.Evidence = "cli.js:5 reads the file unchecked"
	return rehearsal.Judge(false, "The tests pass, but a missing file ends in a stack trace. Check for it before reading.", prints, missing)
}

func met(criterion, evidence string) event.Judgement {
	return event.Judgement{Criterion: criterion, Result: event.Met, Evidence: evidence}
}
