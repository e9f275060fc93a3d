package github

import (
	"context"
	"slices"
)

// Thread is an unresolved review thread in which someone with write access has spoken.
type Thread struct {
	// Root is the id of its first comment, and Latest that of the last one in Remarks.
	Root, Latest int64
	Path         string
	Line         int
	// Hunk is the part of the diff that the thread is about.
	Hunk string
	// Remarks are the comments by people with write access and Ralph's answers, oldest first. Nobody else's are here.
	Remarks []Remark
	// Answered says that Ralph has reported Latest as done.
	Answered bool
}

// Remark is one comment in a thread.
type Remark struct {
	Author, Body string
	IsAnswer     bool
}

type reviewComment struct {
	authored
	ID           int64
	NodeID       string `json:"node_id"`
	InReplyTo    int64  `json:"in_reply_to_id"`
	Body, Path   string
	Line         int
	OriginalLine int    `json:"original_line"`
	Hunk         string `json:"diff_hunk"`
}

// Threads reads a pull request's unresolved threads. hasStrangers says that comments by people without write access were left out.
func (c *Client) Threads(ctx context.Context, pull *Pull) (threads []Thread, hasStrangers bool, err error) {
	comments, err := c.reviewComments(ctx, pull.Number)
	if err != nil || len(comments) == 0 {
		return nil, false, err
	}
	unresolved, err := c.unresolvedRoots(ctx, pull)
	if err != nil {
		return nil, false, err
	}
	for _, root := range comments {
		if !unresolved[root.NodeID] {
			continue
		}
		all := inThread(comments, root.ID)
		thread, err := c.readThread(ctx, root, all)
		if err != nil {
			return nil, false, err
		}
		hasStrangers = hasStrangers || len(thread.Remarks) < len(all)
		if thread.Latest != 0 {
			threads = append(threads, thread)
		}
	}
	return threads, hasStrangers, nil
}

func (c *Client) reviewComments(ctx context.Context, pull int) ([]reviewComment, error) {
	return listAll[reviewComment](ctx, c, c.repoURL("/pulls/%d/comments", pull), nil)
}

func inThread(comments []reviewComment, root int64) []reviewComment {
	return slices.DeleteFunc(slices.Clone(comments), func(c reviewComment) bool { return c.ID != root && c.InReplyTo != root })
}

func (c *Client) readThread(ctx context.Context, root reviewComment, comments []reviewComment) (Thread, error) {
	thread := Thread{Root: root.ID, Path: root.Path, Line: root.Line, Hunk: root.Hunk}
	// A thread on lines that have changed since has only the line where it was.
	if thread.Line == 0 {
		thread.Line = root.OriginalLine
	}
	var lastMark string
	for _, comment := range comments {
		mark, err := c.markOf(ctx, comment)
		if err != nil {
			return Thread{}, err
		}
		if mark != "" {
			lastMark = mark
			thread.Remarks = append(thread.Remarks, Remark{IsAnswer: true})
			continue
		}
		byWriter, err := c.hasWriteAccess(ctx, comment.authored)
		if err != nil {
			return Thread{}, err
		}
		if byWriter {
			thread.Latest = comment.ID
			thread.Remarks = append(thread.Remarks, Remark{Author: comment.User.Login, Body: comment.Body})
		}
	}
	thread.Answered = lastMark == answerMark(thread.Latest, AnswerDone)
	return thread, nil
}

// Only GraphQL tells whether a thread is resolved.
const reviewThreads = `query($id: ID!, $after: String) { node(id: $id) { ... on PullRequest {
	reviewThreads(first: 100, after: $after) { pageInfo { hasNextPage endCursor } nodes { isResolved comments(first: 1) { nodes { id } } } } } } }`

type threadsPage struct {
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []struct {
		IsResolved bool
		Comments   struct{ Nodes []struct{ ID string } }
	}
}

// unresolvedRoots has the node id of the first comment of each unresolved thread.
func (c *Client) unresolvedRoots(ctx context.Context, pull *Pull) (map[string]bool, error) {
	roots := map[string]bool{}
	variables := fields{"id": pull.NodeID}
	for {
		reply, err := graphQL[struct {
			Node struct{ ReviewThreads threadsPage }
		}](ctx, c, reviewThreads, variables)
		if err != nil {
			return nil, err
		}
		page := reply.Node.ReviewThreads
		for _, thread := range page.Nodes {
			for _, first := range thread.Comments.Nodes {
				roots[first.ID] = !thread.IsResolved
			}
		}
		if !page.PageInfo.HasNextPage || page.PageInfo.EndCursor == variables["after"] {
			return roots, nil
		}
		variables["after"] = page.PageInfo.EndCursor
	}
}
