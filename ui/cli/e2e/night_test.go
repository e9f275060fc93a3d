//go:build unix

package e2e

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
)

// A night's work, at a twentieth of its length.
const (
	replyTime       = 500 * time.Millisecond
	reviewReplyTime = time.Second
	networkLatency  = 80 * time.Millisecond
	sourceSize      = 6 << 10
	// A task reads so many files, and names the first few of them.
	sourcesRead, sourcesNamed = 6, 3
	// cachedShare is what a provider charges for the start of a request that it has seen before.
	cachedShare = 0.1
)

// night is one shape of a night's work.
type night struct {
	name  string
	tasks int
	// chained says that each task depends on the one before it.
	chained bool
	// checkSeconds is how long the type check and the linter each take. The tests take twice that.
	checkSeconds int
	// failEvery makes the first try at every so-manieth task fail its tests. With 0 none does.
	failEvery  int
	contenders []contender
}

var (
	ralphAsItComes = contender{"ralph", "ralph run --file prd.json"}
	ralphInTurn    = contender{"ralph-no-look-ahead", "ralph run --file prd.json --no-look-ahead"}
	oneAtATime     = []contender{ralphAsItComes, ralphInTurn, ralphTUI, ralphy}
	eightAtATime   = []contender{
		{"ralph-parallel", "ralph run --file prd.json --parallel 8"},
		ralphAsItComes,
		ralphInTurn,
		{"ralph-tui-parallel", strings.Replace(ralphTUI.command, "--serial", "--parallel 8 --direct-merge", 1)},
		{"ralphy-parallel", strings.Replace(ralphy.command, "--prd PRD.md", "--yaml tasks.yaml --parallel --max-parallel 8", 1)},
	}

	nights = []night{
		{name: "chain", tasks: 6, chained: true, checkSeconds: 1, contenders: oneAtATime},
		{name: "failing", tasks: 6, chained: true, checkSeconds: 1, failEvery: 3, contenders: oneAtATime},
		{name: "slow-checks", tasks: 4, chained: true, checkSeconds: 6, contenders: oneAtATime},
		{name: "independent", tasks: 24, checkSeconds: 1, contenders: eightAtATime},
	}
)

// BenchmarkNight gives each tool work that is shaped like the real thing, and a signed-in Copilot whose requests take their time.
// A rival's agent runs the checks itself, as its prompt demands, and nobody reviews its work.
func BenchmarkNight(b *testing.B) {
	path := installRivals(b)
	for _, shape := range nights {
		for _, c := range shape.contenders {
			b.Run(shape.name+"/"+c.name, func(b *testing.B) {
				for b.Loop() {
					shape.race(b, c, path)
				}
			})
		}
	}
}

func (n night) race(b *testing.B, c contender, path string) {
	b.Helper()
	w := makeWorld(b, n.project())
	w.signIn(rehearsal.Account{Latency: networkLatency})
	w.Cast(event.Executor, n.work)
	w.Cast(event.Reviewer, reviewInTwoReplies)
	tool := exec.Command("sh", "-c", c.command)
	tool.Dir = w.Root
	tool.Env = slices.Concat(w.Env, []string{"PATH=" + path, "npm_config_update_notifier=false"})

	began := time.Now()
	out, err := tool.CombinedOutput()
	took := time.Since(began)

	written, _ := filepath.Glob(w.Path("parts/*.txt"))
	_, noneBroken := w.Try("grep", "-rq", brokenText, "parts")
	if err != nil || len(written) != n.tasks || noneBroken == nil {
		b.Fatalf("%v, with %d of %d tasks done\n%s", err, len(written), n.tasks, out)
	}
	sent, fresh := traffic(slices.Concat(w.Requests(event.Executor), w.Requests(event.Reviewer)))
	var cost float64
	for i := range sent {
		cost += float64(fresh[i]) + cachedShare*float64(sent[i]-fresh[i])
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took.Seconds(), "s")
	b.ReportMetric(cost/float64(n.tasks), "cost/task")
	b.ReportMetric(float64(len(sent))/float64(n.tasks), "requests/task")
}

func sourceOf(task, number int) string { return fmt.Sprintf("src/part%02d/module%d.txt", task, number) }

// textOf is a source's text. No two have a line in common, so no request shares one with another task's.
func textOf(source string) string {
	var text strings.Builder
	for line := 1; text.Len() < sourceSize; line++ {
		fmt.Fprintf(&text, "export const value%d = compute('%s', %d)\n", line, strings.ToUpper(source), line)
	}
	return text.String()
}

const (
	soundText  = "sound"
	brokenText = "broken"
)

var nightsChecks = []string{"npm run typecheck", "npm run lint", "npm test"}

// project has the same tasks in each format that a contender needs.
func (n night) project() looptest.Files {
	// Two scripts that read the same would be run only once.
	const manifest = `{"name": "parts", "scripts": {"typecheck": "sleep %d", "lint": "sleep %[1]d.0", "test": "sleep %d && ! grep -rs %s parts"}}`
	files := looptest.Files{"package.json": fmt.Sprintf(manifest, n.checkSeconds, 2*n.checkSeconds, brokenText), "parts/.keep": ""}
	var titles, stories []string
	group := "tasks:\n"
	for task := 1; task <= n.tasks; task++ {
		var sources []string
		for number := range sourcesRead {
			sources = append(sources, sourceOf(task, number))
			files[sources[number]] = textOf(sources[number])
		}
		title := fmt.Sprintf("Write part %02d from %s", task, strings.Join(sources[:sourcesNamed], ", "))
		needs := ""
		if n.chained && task > 1 {
			needs = fmt.Sprintf(`"US-%03d"`, task-1)
		}
		const story = `{"id": "US-%03d", "title": %q, "description": "Write one file.", "acceptanceCriteria": ["The checks pass"], "priority": %[1]d, "dependsOn": [%[3]s], "passes": false}`
		titles = append(titles, title)
		stories = append(stories, fmt.Sprintf(story, task, title, needs))
		group += fmt.Sprintf("  - {title: %q, completed: false, parallel_group: 1}\n", title)
	}
	if !n.chained {
		// The rivals run nothing side by side without these.
		files["tasks.yaml"] = group
		files[".ralph-tui/config.toml"] = "configVersion = '2.1'\nautoCommit = true\n"
	}
	files["PRD.md"] = looptest.Checklist(titles...)
	files["prd.json"] = `{"name": "parts", "userStories": [` + "\n" + strings.Join(stories, ",\n") + "\n]}\n"
	return files
}

var (
	partInTitle   = regexp.MustCompile(`Write part (\d+)`)
	promptFile    = regexp.MustCompile(`/\S+prompt\S+\.md`)
	workingFolder = regexp.MustCompile(`Current working directory: (.*)`)
)

// partOf is the number of the task that a request is about. A rival's prompt may list all tasks, and then names its own last.
func partOf(r rehearsal.Request) int {
	// ralphy's prompt is only the name of a file. Its agent is spared the turn that it would take to read that.
	inFile, _ := os.ReadFile(promptFile.FindString(r.Prompt))
	titles := partInTitle.FindAllStringSubmatch(cmp.Or(r.Task(), r.Prompt+string(inFile)), -1)
	part, _ := strconv.Atoi(titles[len(titles)-1][1]) // The pattern takes only digits.
	return part
}

func inFolderOf(r rehearsal.Request, name string) string {
	return filepath.Join(workingFolder.FindStringSubmatch(r.System)[1], name)
}

// work reads what its prompt does not show, writes one file, and has that checked.
func (n night) work(r rehearsal.Request) rehearsal.Reply {
	part := partOf(r)
	var turns []rehearsal.Reply
	for number := range sourcesRead {
		source := sourceOf(part, number)
		if !strings.Contains(r.Prompt, textOf(source)) {
			turns = append(turns, rehearsal.Use("view", rehearsal.Args{"path": inFolderOf(r, source)}))
		}
	}
	checking := []rehearsal.Reply{rehearsal.Finish("Wrote the part.")}
	if !slices.Contains(r.Tools, "finish_task") {
		checking = nil
		for _, command := range nightsChecks {
			checking = append(checking, rehearsal.Use("bash", slowCommand{Command: command, Description: "Run a check", Wait: 120}))
		}
	}
	texts := []string{soundText}
	if n.failEvery > 0 && part%n.failEvery == 2 {
		texts = []string{brokenText, soundText}
	}
	for _, text := range texts {
		write := fmt.Sprintf("echo %s > parts/%02d.txt", text, part)
		if strings.Contains(inFolderOf(r, ""), ".ralphy-worktrees") {
			// ralphy merges only what its agent has committed.
			write += " && git add parts && git commit --quiet --message part"
		}
		turns = append(turns, rehearsal.Shell(write))
		turns = append(turns, checking...)
	}
	reply := r.Play(append(turns, looptest.Say("Wrote the part.\n<promise>COMPLETE</promise>"))...)
	reply.Delay = replyTime
	return reply
}

// slowCommand is a call of the shell that waits so many seconds for the command's end.
type slowCommand struct {
	Command     string `json:"command"`
	Description string `json:"description"`
	Wait        int    `json:"initial_wait"`
}

func reviewInTwoReplies(r rehearsal.Request) rehearsal.Reply {
	reply := r.Play(rehearsal.Use("view", rehearsal.Args{"path": inFolderOf(r, "package.json")}), rehearsal.Judge(true, "Good."))
	reply.Delay = reviewReplyTime
	return reply
}
