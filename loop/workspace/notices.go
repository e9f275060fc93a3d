package workspace

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"ralph/loop/phrase"
	"ralph/loop/recorder"
	"ralph/loop/workspace/equip"
)

// longCopy is how many files have to be copied for the user to be told at once.
const longCopy = 1000

// showProgress returns an equip.Options.Progress that speaks once a second at most.
func showProgress(rec *recorder.Recorder) func(done, total int) {
	lastWord := time.Now()
	hasSpoken := false
	return func(done, total int) {
		startsLongCopy := !hasSpoken && total >= longCopy
		if done == total || !startsLongCopy && time.Since(lastWord) < time.Second {
			return
		}
		lastWord = time.Now()
		hasSpoken = true
		rec.Notice("", fmt.Sprintf("Copying your untracked files into the workspace: %s of %s.", humanize.Comma(int64(done)), humanize.Comma(int64(total))))
	}
}

// sayWhatDiffers tells the user, once a run, where a workspace is no true copy of their checkout.
func sayWhatDiffers(rec *recorder.Recorder, report equip.Report) {
	for _, omission := range report.LeftOut {
		text := fmt.Sprintf("The workspace lacks %s: %s", omission.Path, phrase.Sentence(omission.Why))
		if omission.TooLarge {
			text += " If the project needs it, pass --share " + omission.Path
		}
		if rec.FirstTime(text) {
			rec.Notice("", text)
		}
	}
	for _, path := range report.PointsBack {
		text := path + " names your checkout by its full path. Through it, a check may read your files in place of the agent's, " +
			"and the agent may change yours. Make the path relative, or pass --in-place."
		if rec.FirstTime(text) {
			rec.Warn("", text)
		}
	}
	sayWhatIsSetAside(rec, report.SetAside)
}

// sayWhatIsSetAside tells the user where to find the files that one step has taken out of a workspace.
func sayWhatIsSetAside(rec *recorder.Recorder, moved []equip.Moved) {
	if len(moved) == 0 {
		return
	}
	var paths []string
	for _, each := range moved {
		paths = append(paths, each.Path)
	}
	rec.Notice("", fmt.Sprintf("No commit holds the workspace's own %s. That is now in %s.", phrase.List(paths), moved[0].Folder))
}
