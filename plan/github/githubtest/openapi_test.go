//go:build openapi

package githubtest

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
)

const smallDescription = `
openapi: 3.0.3
paths:
  /issues:
    post:
      parameters: [{name: state, in: query, schema: {type: string, enum: [open]}}]
      requestBody: {content: {application/json: {schema: {type: object, required: [title]}}}}
      responses:
        "200": {description: "", content: {application/json: {schema: {type: object, required: [number]}}}}
`

func TestEveryDepartureFromTheDescriptionIsFound(t *testing.T) {
	doc, err := openapi3.NewLoader().LoadFromData([]byte(smallDescription))
	if err != nil {
		t.Fatal(err)
	}
	const title = `{"title": "x"}`
	good := ok(object{"number": 1})
	for _, c := range []struct {
		target, body string
		out          reply
		want         string
	}{
		{"/issues?state=open", title, good, ""},
		{"/tickets", title, good, "no operation"},
		{"/issues?status=open", title, good, "no parameter"},
		{"/issues?state=ajar", title, good, "allowed values"},
		{"/issues", `{}`, good, `"title" is missing`},
		{"/issues", title, ok(object{}), `"number" is missing`},
		{"/issues", title, reply{status: http.StatusCreated}, "status is not supported"},
	} {
		r := httptest.NewRequest(http.MethodPost, c.target, strings.NewReader(c.body))
		r.Pattern = "POST " + r.URL.Path
		r.Header.Set("Content-Type", "application/json")
		err := description{doc}.check(r, c.out)
		if c.want == "" && err != nil {
			t.Errorf("%s with %s: got %v, want no error", c.target, c.body, err)
		}
		if c.want != "" && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s with %s: got %v, want %q", c.target, c.body, err, c.want)
		}
	}
}
