// Package githubtest is one GitHub repository in memory, served on loopback, with a bare
// repository as its git side. It imports no other part of Ralph, so that it shares no belief with the client.
package githubtest

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// The repository, and the one token that it accepts.
const (
	Repo          = Owner + "/repo"
	DefaultBranch = "main"
	Token         = "token-of-the-test-server"
)

// The people. Any other login is a stranger too.
const (
	Owner    = "owner"
	Writer   = "writer" // the token is theirs
	Reader   = "reader" // a collaborator who may only read
	Stranger = "stranger"
)

// Quirk is a way in which some hosts, plans or tokens differ from the usual.
type Quirk int

// The quirks.
const (
	NoDrafts          Quirk = iota // a private repository on the free plan
	NoDependencies                 // an Enterprise Server from before blocked-by links and sub-issues
	HiddenPermissions              // the token may not ask who has write access
)

// Server is safe for use by several goroutines and processes at once.
type Server struct {
	// URL is what GITHUB_API_URL is set to.
	URL string

	t      testing.TB
	quirks []Quirk
	config string
	checks []exchangeCheck

	mu   sync.Mutex
	bare string
	// issues has number N at index N-1. Pull requests are among them, as on GitHub.
	issues       []*Issue
	labels       []string
	milestones   []string
	commitChecks []Check
	uploads      map[string]string
	ticks        int64
	faults       []*Fault
	requests     []string
}

// exchangeCheck tells how a request or its reply differs from what the real GitHub takes or gives.
type exchangeCheck func(r *http.Request, out reply) error

// New starts a server that lasts as long as the test. A request that it has no answer to
// fails the test, and so does a Fault that no request met.
func New(tb testing.TB, quirks ...Quirk) *Server {
	tb.Helper()
	checks, err := exchangeChecks()
	if err != nil {
		tb.Fatal(err)
	}
	s := &Server{t: tb, quirks: quirks, config: tb.TempDir(), checks: checks, uploads: map[string]string{}}
	mux := http.NewServeMux()
	for pattern, answer := range s.routes() {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, answer) })
	}
	mux.HandleFunc("GET /user-attachments/assets/{id}", http.NotFound)
	mux.HandleFunc("GET /storage/user/1/files/{id}", s.serveUpload)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		tb.Errorf("the test's GitHub has no answer to %s %s", r.Method, r.URL)
		http.NotFound(w, r)
	})
	server := httptest.NewServer(mux)
	s.URL = server.URL
	tb.Cleanup(func() {
		server.Close()
		for _, f := range s.faults {
			if !f.met {
				tb.Errorf("no request met the fault for %q", f.Request)
			}
		}
	})
	return s
}

// Env is the variables, as NAME=VALUE, that point a process at this server and away from the user's own GitHub.
func (s *Server) Env() []string {
	return []string{"GITHUB_API_URL=" + s.URL, "GH_TOKEN=" + Token, "GITHUB_TOKEN=", "GH_HOST=", "GH_CONFIG_DIR=" + s.config}
}

// Setenv applies Env to this process until the test ends.
func (s *Server) Setenv() {
	for _, entry := range s.Env() {
		name, value, _ := strings.Cut(entry, "=")
		s.t.Setenv(name, value)
	}
}

// Fault answers requests in the server's place.
type Fault struct {
	// Request is a method and the end of a path, as in "POST /comments".
	Request string
	// Status 0 drops the connection.
	Status  int
	Message string
	Header  http.Header
	// Times is how many requests meet the fault. Zero is all of them, until Heal.
	Times int
	// Late lets the request take effect, and spoils only the reply.
	Late bool

	met, over bool
}

// Fail adds a fault.
func (s *Server) Fail(f Fault) {
	defer s.lock()()
	s.faults = append(s.faults, &f)
}

// Heal ends all faults.
func (s *Server) Heal() {
	defer s.lock()()
	for _, f := range s.faults {
		f.over = true
	}
}

// Requests returns those that came since the last call, as in "GET /issues/1".
func (s *Server) Requests() []string {
	defer s.lock()()
	requests := s.requests
	s.requests = nil
	return requests
}

// Writes is Requests without those that only read.
func (s *Server) Writes() []string {
	return slices.DeleteFunc(s.Requests(), func(r string) bool { return strings.HasPrefix(r, "GET ") || r == graphQLQuery })
}

const graphQLQuery = "QUERY /graphql"

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

// tick is a clock that moves a second whenever it is read, so that all changes have an order.
func (s *Server) tick() time.Time {
	s.ticks++
	return epoch.Add(time.Duration(s.ticks) * time.Second)
}

var epoch = time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)

// takeFault returns the fault that a request meets, or nil, and counts that use of it.
func (s *Server) takeFault(r *http.Request) *Fault {
	for _, f := range s.faults {
		method, pathEnd, _ := strings.Cut(f.Request, " ")
		if f.over || method != r.Method || !strings.HasSuffix(r.URL.Path, pathEnd) {
			continue
		}
		f.met = true
		f.Times--
		f.over = f.Times == 0
		return f
	}
	return nil
}

// serve answers one request, unless a fault does that in its place.
func (s *Server) serve(w http.ResponseWriter, r *http.Request, handle handler) {
	// A body that is cut short is refused as malformed JSON.
	body, _ := io.ReadAll(r.Body)
	defer s.lock()()
	s.requests = append(s.requests, requestLine(r, body))

	var out reply
	fault := s.takeFault(r)
	if fault == nil || fault.Late {
		out = s.answer(r, body, handle)
	}
	if fault != nil {
		if fault.Status == 0 {
			panic(http.ErrAbortHandler)
		}
		out = problem(fault.Status, fault.Message)
		maps.Copy(w.Header(), fault.Header)
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	if out.next != "" {
		w.Header().Set("Link", "<"+out.next+`>; rel="next"`)
	}
	w.WriteHeader(out.status)
	// The client may have been killed, which is no fault of the server's.
	_, _ = w.Write(out.json())
}

// requestLine is how Requests lists a request.
func requestLine(r *http.Request, body []byte) string {
	var graphQL struct{ Query string }
	if json.Unmarshal(body, &graphQL) == nil && strings.HasPrefix(graphQL.Query, "query") {
		return graphQLQuery
	}
	return r.Method + " " + strings.TrimPrefix(r.URL.Path, "/repos/"+Repo)
}

// answer makes the checks that GitHub makes of every request, and then hands it to its route.
func (s *Server) answer(r *http.Request, body []byte, handle handler) reply {
	if _, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); token != Token {
		return problem(http.StatusUnauthorized, "Bad credentials")
	}
	c := call{Request: r}
	if len(body) > 0 && json.Unmarshal(body, &c.input) != nil {
		return problem(http.StatusBadRequest, "Problems parsing JSON")
	}
	if repo := r.PathValue("repo"); repo != "" && !strings.EqualFold(r.PathValue("owner")+"/"+repo, Repo) {
		return notFound
	}
	out := handle(c)
	addRendered(r, out, s.URL)
	for _, check := range s.checks {
		r.Body = io.NopCloser(bytes.NewReader(body))
		if err := check(r, out); err != nil {
			s.t.Errorf("%s departs from GitHub's description: %v", requestLine(r, body), err)
		}
	}
	return out
}
