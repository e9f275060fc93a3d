package acp

import (
	"context"
	"encoding/base64"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"ralph/loop/agent"
)

const whereToolsAre = "Ralph's own tools come from the MCP server `" + serverName + "`, so their names may have a prefix."

// begin sends the first prompt. The protocol has no system prompt, so the instructions lead it.
// Its excerpts are left out, since the agent may have rules of its own on what the model can read.
func (s *session) begin(ctx context.Context, message agent.Message) error {
	// A copy that was made ahead is from before the task's work.
	if s.agent.kind.opensSlowly {
		if err := s.refreshCopy(ctx, s.spec.Dir); err != nil {
			return s.agent.kind.fault(agent.Rejected, err.Error())
		}
	}
	texts := append([]string{whereToolsAre, s.spec.Instructions, message.Text}, s.notes.take()...)
	s.prompt(texts, s.imageBlocks(message.Images))
	return nil
}

func (s *session) imageBlocks(images []agent.Image) (blocks []sdk.ContentBlock) {
	if len(images) > 0 && !s.remote.process.can.PromptCapabilities.Image {
		s.spec.Images.NotSent(agent.NamesOf(images), s.agent.kind.Name+" takes no images")
		return nil
	}
	for _, image := range images {
		blocks = append(blocks, sdk.ImageBlock(base64.StdEncoding.EncodeToString(image.Data), image.MediaType))
	}
	return blocks
}

// prompt starts a turn, whose end arrives in the inbox after all that the agent has sent during it.
func (s *session) prompt(texts []string, images []sdk.ContentBlock) {
	var primer string
	if s.turn != nil && s.turn.endedEarly {
		primer = s.agent.kind.afterCancel
	}
	s.turn = &turn{tools: map[string]*runningTool{}, heardAt: time.Now(), wasPrimed: primer != ""}
	blocks := append([]sdk.ContentBlock{sdk.TextBlock(strings.Join(texts, "\n\n"))}, images...)
	go func() {
		if primer != "" {
			s.remote.prompt([]sdk.ContentBlock{sdk.TextBlock(primer)})
		}
		s.inbox.Post(s.remote.prompt(blocks))
	}()
}
