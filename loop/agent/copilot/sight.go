package copilot

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"

	sdk "github.com/github/copilot-sdk/go"

	"ralph/loop/agent"
)

// attachments are those of a prompt's images that the session's model takes. The runtime itself would send them to any model.
func (s *session) attachments(ctx context.Context, images []agent.Image) []sdk.Attachment {
	if len(images) == 0 {
		return nil
	}
	model := s.listedModel(ctx)
	var attachments []sdk.Attachment
	refused := map[string][]string{}
	for _, image := range images {
		if why := whyUnfit(model, image, len(attachments)); why != "" {
			refused[why] = append(refused[why], image.Name)
			continue
		}
		data := base64.StdEncoding.EncodeToString(image.Data)
		attachments = append(attachments, &sdk.AttachmentBlob{Data: &data, MIMEType: image.MediaType, DisplayName: &image.Name})
	}
	for why, names := range refused {
		s.spec.Images.NotSent(names, why)
	}
	return attachments
}

// listedModel is what Copilot says of the session's model, or nil if nothing is known. Such a model is tried with all images.
func (s *session) listedModel(ctx context.Context) *sdk.ModelInfo {
	if s.runtime.provider != nil {
		return nil
	}
	current, err := s.remote.RPC.Model.GetCurrent(ctx)
	if err != nil {
		return nil
	}
	models, err := s.client.ListModels(ctx)
	if err != nil {
		return nil
	}
	for _, model := range models {
		if model.ID == value(current.ModelID) {
			return &model
		}
	}
	return nil
}

// whyUnfit says why a model does not take an image after so many others, or returns "".
func whyUnfit(model *sdk.ModelInfo, image agent.Image, others int) string {
	if model == nil {
		return ""
	}
	limits := value(model.Capabilities.Limits.Vision)
	switch {
	case !model.Capabilities.Supports.Vision:
		return model.ID + " cannot see images"
	case limits.MaxPromptImages > 0 && others >= limits.MaxPromptImages:
		return fmt.Sprintf("%s takes no more images than %d", model.ID, limits.MaxPromptImages)
	case limits.MaxPromptImageSize > 0 && len(image.Data) > limits.MaxPromptImageSize:
		return fmt.Sprintf("%s takes no image above %d KB", model.ID, limits.MaxPromptImageSize>>10)
	case len(limits.SupportedMediaTypes) > 0 && !slices.Contains(limits.SupportedMediaTypes, image.MediaType):
		return model.ID + " does not take " + image.MediaType
	}
	return ""
}
