package config

import (
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"

	"ralph/config/textfile"
)

// The kinds of JSON value, which hujson names by their first character.
const (
	jsonNull   hujson.Kind = 'n'
	jsonFalse  hujson.Kind = 'f'
	jsonTrue   hujson.Kind = 't'
	jsonString hujson.Kind = '"'
	jsonNumber hujson.Kind = '0'
	jsonObject hujson.Kind = '{'
	jsonArray  hujson.Kind = '['
)

func isString(v hujson.Value) bool { return v.Value.Kind() == jsonString }

// scalar is the text of a string, number or boolean, and "" for anything else.
func scalar(v hujson.Value) string {
	if literal, ok := v.Value.(hujson.Literal); ok {
		return literal.String()
	}
	return ""
}

// elements takes any value that is not a list as a list of one.
func elements(v hujson.Value) []hujson.Value {
	if array, ok := v.Value.(*hujson.Array); ok {
		return array.Elements
	}
	return []hujson.Value{v}
}

// jsonOrString keeps a typed list or object as JSON, and quotes anything else, such as the command `[ -f x ]`.
func jsonOrString(typed string) string {
	v, err := textfile.ParseJSON("", typed)
	if err != nil || v.Value.Kind() != jsonArray && v.Value.Kind() != jsonObject {
		return compactJSON(typed)
	}
	v.Standardize()
	return strings.TrimSpace(v.String())
}

// compactJSON is v as JSON on one line, with the & and > of shell commands left readable.
func compactJSON[T any](v T) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	// Only strings, and lists and maps of them, come here, and those always encode.
	_ = encoder.Encode(v)
	return strings.TrimSpace(out.String())
}
