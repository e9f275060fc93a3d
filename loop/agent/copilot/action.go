package copilot

import (
	"slices"

	sdk "github.com/github/copilot-sdk/go"
	"github.com/github/copilot-sdk/go/rpc"

	"ralph/loop/agent"
)

// actions lists what a request would do to files.
func actions(request sdk.PermissionRequest) []agent.Action {
	switch r := request.(type) {
	case *rpc.PermissionRequestShell:
		return []agent.Action{{Command: r.FullCommandText}}
	case *rpc.PermissionRequestWrite:
		return writeActions(r)
	}
	return nil
}

func writeActions(request *rpc.PermissionRequestWrite) []agent.Action {
	actions := []agent.Action{{Path: request.FileName}}
	for _, edit := range request.FileEdits {
		before := value(edit.Before).Path
		after := value(edit.After).Path
		switch {
		case before == "" && after == "":
		case after == "":
			actions = append(actions, agent.Action{Path: before, Delete: true})
		case before == after:
			actions = append(actions, agent.Action{Path: after})
		default:
			actions = append(actions, agent.Action{Path: after, MovedFrom: before})
		}
	}
	return slices.Compact(actions)
}

// deletionIn returns the request if all that it asks is to delete one file, and otherwise nil.
func deletionIn(request sdk.PermissionRequest) *rpc.PermissionRequestWrite {
	write, isWrite := request.(*rpc.PermissionRequestWrite)
	if !isWrite || len(write.FileEdits) != 1 || write.FileEdits[0].After != nil {
		return nil
	}
	return write
}

// isEarly reports whether a request to delete has overtaken the report of its call, without which it cannot be understood.
func (t *turn) isEarly(request sdk.PermissionRequest) bool {
	deletion := deletionIn(request)
	return deletion != nil && t.running[value(deletion.ToolCallID)].since.IsZero()
}

// asMeant turns a request to delete a file into one to write it, if the same patch goes on to add the file again.
// The runtime asks about each step of a patch by itself.
func (t *turn) asMeant(request sdk.PermissionRequest) sdk.PermissionRequest {
	deletion := deletionIn(request)
	if deletion == nil || !t.running[value(deletion.ToolCallID)].patch.replaces(deletion.FileName) {
		return request
	}
	write := *deletion
	write.FileEdits = nil
	return &write
}
