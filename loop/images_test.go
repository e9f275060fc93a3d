package loop_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
)

func TestATasksImagesReachBothRolesAndTheUserHearsOnceOfThoseThatDoNot(t *testing.T) {
	const tasks = "- [ ] One\n" +
		"  ![a](<mock up.png>) <img width=9 src='../logo.png'> ![again](../logo.png) ![root](/untracked.png)\n" +
		"  `![code](1.png)` <!-- ![hidden](2.png) -->\n" +
		"  ![](../../outside.png) ![](link.png) ![](text.png) ![](large.png) ![](missing.png) ![](https://images.example/a.png)\n" +
		"- [ ] Two\n  ![](1.png) ![](2.png) ![](3.png) ![](4.png) ![](5.png) ![](../logo.png)\n"
	png := looptest.PNG()
	committed := files{"docs/PLAN.md": tasks, "docs/mock up.png": png, "logo.png": png, "docs/text.png": "PASSWORD=1"}
	for _, name := range "12345" {
		committed["docs/"+string(name)+".png"] = png
	}
	scenario(t, committed, func(w *world) {
		w.source = journal.Source{Paths: []string{"docs/PLAN.md"}}
		w.Write(files{"untracked.png": png, "../outside.png": png, "docs/large.png": png + strings.Repeat(" ", 3<<20)})
		w.Must(os.Symlink("../../outside.png", w.Path("docs/link.png")))
		said := w.run(0)
		for _, r := range append(w.Requests(event.Executor), w.Requests(event.Reviewer)...) {
			equal(w, r.Images, map[string]int{"One": 3, "Two": 5}[r.Task()])
		}
		equal(w, strings.Count(said, "The model does not get"), 7)
		w.Has(said, "outside.png: it is outside", "link.png: it is outside", "text.png: it is no PNG", "large.png: it is larger than 3 MB",
			"missing.png: the repository has no such file", "a.png: a plan's images have to be files", "logo.png: a task gets at most 5")
	})
}

func TestAProviderThatRejectsImagesGetsTheTaskWithoutThem(t *testing.T) {
	scenario(t, files{"PLAN.md": "- [ ] One\n  ![](a.png)\n", "a.png": looptest.PNG()}, func(w *world) {
		w.Cast(event.Executor, func(r request) reply {
			if r.Images > 0 {
				return reply{Fault: &rehearsal.Fault{Status: http.StatusBadRequest, Message: "text only"}}
			}
			return diligent(r)
		})
		w.Has(w.run(0, "-n", "1"), "does not get a.png: a request with images was rejected (text only)")
	})
}
