package githubtest

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

const signature = "signed-by-the-test-server"

// Upload stores a file as a private repository does, and returns the address for an issue's Markdown.
// That address is for browsers. Only the one in the rendered issue gives the file.
func (s *Server) Upload(content string) string {
	defer s.lock()()
	id := fmt.Sprintf("00000000-0000-0000-0000-%012d", len(s.uploads))
	s.uploads[id] = content
	return s.URL + "/user-attachments/assets/" + id
}

func (s *Server) serveUpload(w http.ResponseWriter, r *http.Request) {
	defer s.lock()()
	if r.Header.Get("Authorization") != "" {
		s.t.Errorf("the download of %s carries a token", r.URL.Path)
	}
	content, exists := s.uploads[r.PathValue("id")]
	if !exists || r.URL.Query().Get("jwt") != signature {
		http.NotFound(w, r)
		return
	}
	// The client may stop reading a file that is too large.
	_, _ = w.Write([]byte(content))
}

var uploadAddress = regexp.MustCompile(`/user-attachments/assets/([\w-]+)`)

// addRendered gives an issue or comments their body_html, if the request asks for that. It holds only their uploads.
func addRendered(r *http.Request, out reply, site string) {
	if !strings.Contains(r.Header.Get("Accept"), "full+json") {
		return
	}
	objects, _ := out.body.([]object)
	if one, isOne := out.body.(object); isOne {
		objects = []object{one}
	}
	for _, o := range objects {
		markdown, _ := o["body"].(string)
		page := ""
		for _, upload := range uploadAddress.FindAllStringSubmatch(markdown, -1) {
			page += fmt.Sprintf(`<img src="%s/storage/user/1/files/%s?v=1&amp;jwt=%s">`, site, upload[1], signature)
		}
		if page != "" {
			o["body_html"] = page
		}
	}
}
