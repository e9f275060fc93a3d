package githubtest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"unicode/utf8"
)

// bodyLimit is in characters.
const bodyLimit = 65536

// call is a request, with what its body says.
type call struct {
	*http.Request
	input struct {
		Title, Body, State, Head, Base, Query string
		Draft                                 bool
		Labels                                []string
		Variables                             struct{ ID, After string }
	}
}

type reply struct {
	status int
	body   any
	// next is the address of a list's next page.
	next string
}

func (r reply) json() []byte {
	// The body holds only maps, slices and scalars, which always encode.
	data, _ := json.Marshal(r.body)
	return data
}

type handler func(call) reply

func ok(body any) reply { return reply{status: http.StatusOK, body: body} }

func problem(status int, message string) reply {
	return reply{status: status, body: object{"message": message, "documentation_url": "https://docs.github.com/rest"}}
}

func invalid(detail object) reply {
	r := problem(http.StatusUnprocessableEntity, "Validation Failed")
	r.body.(object)["errors"] = []object{detail}
	return r
}

func refuse(resource, message string) reply {
	return invalid(object{"resource": resource, "code": "custom", "message": message})
}

var (
	notFound = problem(http.StatusNotFound, "Not Found")
	tooLong  = refuse("Issue", "body is too long (maximum is 65536 characters)")
)

func (c call) isTooLong() bool { return utf8.RuneCountInString(c.input.Body) > bodyLimit }

// page answers with the part of a list that the request asks for.
func page[T any](s *Server, c call, all []T, render func(T) object) reply {
	const defaultSize, maxSize = 30, 100
	query := c.URL.Query()
	// A parameter that is missing reads as 0.
	size, _ := strconv.Atoi(query.Get("per_page"))
	size = min(cmp.Or(size, defaultSize), maxSize)
	number, _ := strconv.Atoi(query.Get("page"))
	number = max(number, 1)

	start := min((number-1)*size, len(all))
	end := min(start+size, len(all))
	out := ok(renderAll(all[start:end], render))
	if end < len(all) {
		query.Set("page", strconv.Itoa(number+1))
		out.next = s.URL + c.URL.Path + "?" + query.Encode()
	}
	return out
}
