//go:build openapi

package githubtest

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// descriptionVariable names GitHub's OpenAPI description, which is too large to keep here.
const descriptionVariable = "OPENAPI_DESCRIPTION"

// exchangeChecks holds every request and reply of every test to GitHub's description.
// Without the description it fails, so that the check cannot pass unmade.
var exchangeChecks = sync.OnceValues(func() ([]exchangeCheck, error) {
	doc, err := loadDescription(os.Getenv(descriptionVariable))
	if err != nil {
		return nil, fmt.Errorf("set %s to generated/api.github.com.json of the npm package @octokit/openapi: %w", descriptionVariable, err)
	}
	return []exchangeCheck{description{doc}.check}, nil
})

func loadDescription(path string) (*openapi3.T, error) {
	if path == "" {
		return nil, errors.New("the build tag openapi needs it")
	}
	return openapi3.NewLoader().LoadFromFile(path)
}

type description struct{ *openapi3.T }

// check returns the first way in which a request or its reply departs from the description.
func (d description) check(r *http.Request, out reply) error {
	if strings.HasSuffix(r.Pattern, " /graphql") {
		return nil
	}
	route, err := d.route(r.Pattern)
	if err != nil {
		return err
	}
	// GitHub ignores a parameter that it does not know, so a misspelt filter would be a dropped one.
	for name := range r.URL.Query() {
		if route.Operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
			return fmt.Errorf("there is no parameter %q", name)
		}
	}
	// The description leaves out most of the errors that any request can meet.
	options := &openapi3filter.Options{IncludeResponseStatus: out.status < http.StatusBadRequest, SkipSettingDefaults: true}
	request := &openapi3filter.RequestValidationInput{Request: r, Route: route, Options: options, PathParams: map[string]string{}}
	for _, parameter := range route.Operation.Parameters {
		request.PathParams[parameter.Value.Name] = r.PathValue(parameter.Value.Name)
	}
	if err := openapi3filter.ValidateRequest(r.Context(), request); err != nil {
		return err
	}
	response := &openapi3filter.ResponseValidationInput{
		RequestValidationInput: request,
		Options:                options,
		Status:                 out.status,
		Header:                 http.Header{"Content-Type": {"application/json"}},
	}
	return openapi3filter.ValidateResponse(r.Context(), response.SetBodyBytes(out.json()))
}

// route finds the operation for a pattern such as "GET /user".
func (d description) route(pattern string) (*routers.Route, error) {
	method, path, _ := strings.Cut(pattern, " ")
	item := d.Paths.Value(path)
	if item == nil || item.GetOperation(method) == nil {
		return nil, fmt.Errorf("there is no operation %s", pattern)
	}
	return &routers.Route{Spec: d.T, Path: path, PathItem: item, Method: method, Operation: item.GetOperation(method)}, nil
}
