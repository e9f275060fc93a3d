package githubtest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
)

// Thread is a review thread of a pull request. It is on line 1 of its file.
type Thread struct {
	Path     string
	Comments []Comment
	Resolved bool
}

// Review has someone start a thread on a pull request, and returns its index in the pull request's Threads.
func (s *Server) Review(pull int, by, path, body string) (thread int) {
	s.Change(pull, func(is *Issue) {
		thread = len(is.Threads)
		is.Threads = append(is.Threads, Thread{Path: path})
		s.reply(&is.Threads[thread], by, body)
	})
	return thread
}

// Reply has someone write in a thread.
func (s *Server) Reply(pull, thread int, by, body string) {
	s.Change(pull, func(is *Issue) { s.reply(&is.Threads[thread], by, body) })
}

func (s *Server) reply(thread *Thread, by, body string) {
	s.tick()
	thread.Comments = append(thread.Comments, Comment{ID: s.ticks, Author: by, Body: body})
}

// forPull makes a handler that looks up the pull request in the request's path first.
func (s *Server) forPull(answer func(call, *Issue) reply) handler {
	return func(c call) reply {
		pull := s.issueByNumber(c.PathValue("pull_number"))
		if pull == nil || pull.Head == "" {
			return notFound
		}
		return answer(c, pull)
	}
}

func (s *Server) listReviewComments(c call, pull *Issue) reply {
	var all []object
	for _, thread := range pull.Threads {
		for i := range thread.Comments {
			all = append(all, s.reviewCommentJSON(pull, thread, i))
		}
	}
	return page(s, c, all, func(o object) object { return o })
}

// answerThread takes only a thread's first comment, as GitHub does.
func (s *Server) answerThread(c call, pull *Issue) reply {
	i := slices.IndexFunc(pull.Threads, func(t Thread) bool { return fmt.Sprint(t.Comments[0].ID) == c.PathValue("comment_id") })
	if i < 0 {
		return notFound
	}
	thread := &pull.Threads[i]
	s.reply(thread, Writer, c.input.Body)
	return reply{status: http.StatusCreated, body: s.reviewCommentJSON(pull, *thread, len(thread.Comments)-1)}
}

func (s *Server) reviewCommentJSON(pull *Issue, thread Thread, index int) object {
	o := s.commentJSON(thread.Comments[index]).with(s.tip(pull.Head), "commit_id original_commit_id").with(1, "line original_line pull_request_review_id")
	delete(o, "issue_url")
	o["path"] = thread.Path
	o["diff_hunk"] = "@@ -0,0 +1 @@\n+the first line"
	o["pull_request_url"] = o["url"]
	o["_links"] = object{}.with(object{"href": o["url"]}, "self html pull_request")
	if index > 0 {
		o["in_reply_to_id"] = thread.Comments[0].ID
	}
	return o
}

// threadsJSON is one page of GraphQL's reviewThreads. A cursor is the number of threads before it.
func threadsJSON(pull *Issue, cursor string) object {
	const pageSize = 100
	// The first page has no cursor, which reads as 0.
	start, _ := strconv.Atoi(cursor)
	end := min(start+pageSize, len(pull.Threads))
	nodes := renderAll(pull.Threads[start:end], func(t Thread) object {
		first := object{"id": fmt.Sprint(nodePrefix, t.Comments[0].ID)}
		return object{"isResolved": t.Resolved, "comments": object{"nodes": []object{first}}}
	})
	return object{"nodes": nodes, "pageInfo": object{"hasNextPage": end < len(pull.Threads), "endCursor": strconv.Itoa(end)}}
}
