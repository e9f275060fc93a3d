package loop

import (
	"sync"

	"ralph/loop/picture"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/plan/github"
)

// pictureFinder connects to GitHub only once an issue turns out to have an image.
func pictureFinder(o Options, plans *planstore.Store, rec *recorder.Recorder) *picture.Finder {
	connect := func() (*github.Attachments, error) {
		options, err := publishOptions(o, plans.Source(), true)
		if err != nil {
			return nil, err
		}
		return options.GitHub.Attachments()
	}
	return &picture.Finder{Checkout: o.Repo.Root, Plans: plans, Recorder: rec, Attachments: sync.OnceValues(connect)}
}
