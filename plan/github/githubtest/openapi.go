package githubtest

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// descriptionVariable names GitHub's OpenAPI description, which is too large to keep
// here. When it is set, every request and reply of every test is held to it.
const descriptionVariable = "GITHUB_OPENAPI"

type description struct{ *openapi3.T }

var published = sync.OnceValues(func() (*description, error) {
	path := os.Getenv(descriptionVariable)
	if path == "" {
		return nil, nil
	}
	doc, err := openapi3.NewLoader().LoadFromFile(path)
	if err != nil {
		return nil, fmt.Errorf("set %s to generated/api.github.com.json of the npm package @octokit/openapi: %w", descriptionVariable, err)
	}
	return &description{doc}, nil
})

func (d *description) check(r *http.Request, out reply) error {
	method, path, _ := strings.Cut(r.Pattern, " ")
	if d == nil || path == "/graphql" {
		return nil
	}
	item := d.Paths.Value(path)
	if item == nil || item.GetOperation(method) == nil {
		return fmt.Errorf("there is no operation %s", r.Pattern)
	}
	in := &openapi3filter.RequestValidationInput{
		Request: r, PathParams: map[string]string{},
		Route: &routers.Route{Spec: d.T, Path: path, PathItem: item, Method: method, Operation: item.GetOperation(method)},
		// The description leaves out most of the errors that any request can meet.
		Options: &openapi3filter.Options{IncludeResponseStatus: out.status < http.StatusBadRequest, SkipSettingDefaults: true},
	}
	for _, p := range in.Route.Operation.Parameters {
		in.PathParams[p.Value.Name] = r.PathValue(p.Value.Name)
	}
	// GitHub ignores a parameter that it does not know, so a misspelt filter would be a dropped one.
	for name := range r.URL.Query() {
		if in.Route.Operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
			return fmt.Errorf("there is no parameter %q", name)
		}
	}
	if err := openapi3filter.ValidateRequest(r.Context(), in); err != nil {
		return err
	}
	answer := &openapi3filter.ResponseValidationInput{
		RequestValidationInput: in, Options: in.Options, Status: out.status, Header: http.Header{"Content-Type": {"application/json"}},
	}
	return openapi3filter.ValidateResponse(r.Context(), answer.SetBodyBytes(out.json()))
}
