package githubtest

import (
	"fmt"
	"strconv"
)

// Check is a finished check run, or a commit status.
type Check struct {
	Commit, Name string
	// Result is a check run's conclusion, or a status's state.
	Result string
	// Message is a check run's one annotation, or a status's description.
	Message  string
	IsStatus bool

	id int64
}

// AddCheck records a check's result on a commit.
func (s *Server) AddCheck(check Check) {
	defer s.lock()()
	check.id = int64(len(s.commitChecks) + 1)
	s.commitChecks = append(s.commitChecks, check)
}

func (s *Server) checksOn(commit string, statuses bool) (found []Check) {
	for _, check := range s.commitChecks {
		if check.Commit == commit && check.IsStatus == statuses {
			found = append(found, check)
		}
	}
	return found
}

func (s *Server) listCheckRuns(c call) reply {
	runs := s.checksOn(c.PathValue("ref"), false)
	out := page(s, c, runs, s.checkRunJSON)
	out.body = object{"total_count": len(runs), "check_runs": out.body}
	return out
}

func (s *Server) checkRunJSON(check Check) object {
	path := fmt.Sprint("/check-runs/", check.id)
	output := object{"annotations_count": 1, "annotations_url": s.URL + path + "/annotations"}.with(nil, "title summary text")
	return s.resourceJSON(check.id, path, "details", object{
		"name": check.Name, "head_sha": check.Commit, "status": "completed", "conclusion": check.Result, "output": output, "pull_requests": []object{},
	}).with(nil, "external_id check_suite app").with(epoch, "started_at completed_at")
}

func (s *Server) listAnnotations(c call) reply {
	id, _ := strconv.Atoi(c.PathValue("check_run_id"))
	if id < 1 || id > len(s.commitChecks) {
		return notFound
	}
	annotation := object{"path": "main.go", "message": s.commitChecks[id-1].Message, "annotation_level": "failure", "blob_href": s.URL}
	return ok([]object{annotation.with(1, "start_line end_line").with(nil, "start_column end_column title raw_details")})
}

func (s *Server) combinedStatus(c call) reply {
	statuses := s.checksOn(c.PathValue("ref"), true)
	out := page(s, c, statuses, func(check Check) object {
		status := object{"context": check.Name, "state": check.Result, "description": check.Message}
		return s.resourceJSON(check.id, fmt.Sprint("/statuses/", check.id), "target avatar", status).with(epoch, "created_at updated_at")
	})
	out.body = object{"state": "pending", "statuses": out.body, "sha": c.PathValue("ref"), "total_count": len(statuses), "repository": s.repoJSON(Owner)}.with(s.URL, "url commit_url")
	return out
}
