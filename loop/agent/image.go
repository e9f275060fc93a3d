package agent

import (
	"context"
	"errors"
)

// Image is a picture that goes with a prompt.
type Image struct {
	// Name is how the prompt's text refers to it.
	Name      string
	MediaType string
	Data      []byte
}

// Images are the pictures of a session's first prompt.
type Images interface {
	// Load returns those that may be sent.
	Load(ctx context.Context) []Image
	// NotSent tells the user that the model goes without some, and why.
	NotSent(names []string, why string)
}

// NamesOf lists the images' names.
func NamesOf(images []Image) []string {
	var names []string
	for _, image := range images {
		names = append(names, image.Name)
	}
	return names
}

// withImages adds the Spec's images to the first prompt.
func (c *Conversation) withImages(ctx context.Context, prompt Message) Message {
	if c.spec.Images != nil {
		prompt.Images = c.spec.Images.Load(ctx)
	}
	return prompt
}

// dropsImages reports whether the conversation is to start again without its images, because they may be why a request was
// rejected. A provider of the user's own does not say beforehand whether its model can see, and an image may be damaged.
func (c *Conversation) dropsImages(err error) bool {
	fault, isFault := errors.AsType[*Fault](err)
	if !isFault || fault.Kind != Rejected || len(c.opening.Images) == 0 {
		return false
	}
	c.spec.Images.NotSent(NamesOf(c.opening.Images), "a request with images was rejected ("+fault.Message+")")
	c.opening.Images = nil
	c.answered = false
	return true
}
