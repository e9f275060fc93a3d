// Package picture finds the images that a task's text shows, in the repository or among an issue's
// uploads, and decides which a model gets.
// It imports plan, plan/github, loop/agent, loop/event, loop/phrase, loop/planstore and loop/recorder.
package picture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/plan"
	"ralph/plan/github"
)

// These bound what a task adds to each of its requests.
const (
	maxImages    = 5
	maxMegabytes = 3
)

var mediaTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// Finder finds the images of a run's tasks. It is safe for concurrent use.
type Finder struct {
	// Checkout is the root of the user's own work tree.
	Checkout string
	Plans    *planstore.Store
	Recorder *recorder.Recorder
	// Attachments is called only in a run on issues.
	Attachments func() (*github.Attachments, error)

	// inPlace has the images of the task whose agent works in the checkout, where it can change the user's own copy.
	inPlace firstSight
}

// firstSight keeps one task's images as they were when they were first read.
type firstSight struct {
	mu     sync.Mutex
	task   string
	images map[string]agent.Image
}

// recall returns the image at an address of a task's, and calls read only if it has none yet.
func (f *firstSight) recall(task, address string, read func() (agent.Image, error)) (agent.Image, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.task != task {
		f.task = task
		f.images = map[string]agent.Image{}
	}
	if image, isKept := f.images[address]; isKept {
		return image, nil
	}
	image, err := read()
	if err == nil {
		f.images[address] = image
	}
	return image, err
}

// Of returns the images of a task that is worked on in that folder.
func (f *Finder) Of(t event.Task, workspace string) agent.Images {
	current := f.Plans.Current()
	title, body := current.Wording(t)
	images := &taskImages{task: t.ID, addresses: plan.ImagesIn(title + "\n\n" + body), recorder: f.Recorder}
	if workspace == f.Checkout {
		images.kept = &f.inPlace
	}
	if current.Content.Format == plan.GitHub {
		images.source = issueUploads{issue: current.Entry(t).ID, attachments: f.Attachments}
	} else {
		images.source = filesBeside(current.Content, f.Checkout, workspace)
	}
	return images
}

// source is where the addresses in a task's text lead. Its errors are in words for the user.
type source interface {
	open(ctx context.Context, address string) (io.ReadCloser, error)
}

// issueUploads is the source for an issue.
type issueUploads struct {
	issue       string
	attachments func() (*github.Attachments, error)
}

func (u issueUploads) open(ctx context.Context, address string) (io.ReadCloser, error) {
	number, err := strconv.Atoi(u.issue)
	if err != nil {
		return nil, errors.New("its task is no issue")
	}
	attachments, err := u.attachments()
	if err != nil {
		return nil, err
	}
	return attachments.Open(ctx, number, address)
}

// taskImages implements agent.Images.
type taskImages struct {
	task      string
	addresses []string
	source    source
	recorder  *recorder.Recorder
	// kept is nil if the images are read anew for each session.
	kept *firstSight
}

// Load implements agent.Images.
func (t *taskImages) Load(ctx context.Context) []agent.Image {
	var images []agent.Image
	for i, address := range t.addresses {
		if len(images) == maxImages {
			t.NotSent(t.addresses[i:], fmt.Sprintf("a task gets at most %d images", maxImages))
			break
		}
		image, err := t.get(ctx, address)
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			t.NotSent([]string{address}, err.Error())
			continue
		}
		images = append(images, image)
	}
	return images
}

func (t *taskImages) get(ctx context.Context, address string) (agent.Image, error) {
	if t.kept == nil {
		return t.read(ctx, address)
	}
	return t.kept.recall(t.task, address, func() (agent.Image, error) { return t.read(ctx, address) })
}

func (t *taskImages) read(ctx context.Context, address string) (agent.Image, error) {
	const maxSize = maxMegabytes << 20
	file, err := t.source.open(ctx, address)
	if err != nil {
		return agent.Image{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if err != nil {
		return agent.Image{}, err
	}
	if len(data) > maxSize {
		return agent.Image{}, fmt.Errorf("it is larger than %d MB", maxMegabytes)
	}
	// The content decides, so that no name can pass a file of secrets off as an image.
	mediaType := http.DetectContentType(data)
	if !slices.Contains(mediaTypes, mediaType) {
		return agent.Image{}, errors.New("it is no PNG, JPEG, GIF or WebP image")
	}
	return agent.Image{Name: address, MediaType: mediaType, Data: data}, nil
}

// NotSent implements agent.Images. Each session of a task would say the same, so the user hears it once.
func (t *taskImages) NotSent(names []string, why string) {
	const longestList = 300 // An address may hold a whole image.
	text := fmt.Sprintf("The model does not get %s: %s", phrase.Line(phrase.List(names), longestList), phrase.Sentence(why))
	if t.recorder.FirstTime(text) {
		t.recorder.Warn(t.task, text)
	}
}
