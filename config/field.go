package config

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tailscale/hujson"
)

// field is a typed place in a Settings.
type field interface {
	// literal turns what a user typed, in a flag, a variable or `config set`,
	// into the JSON that a file would hold, so that one decoder judges them all.
	literal(typed string) string
	decode(v hujson.Value) error
	// accepts completes the sentence "it must be ...".
	accepts() string
	String() string
}

// compact is v as JSON on one line, with the & and > of shell commands left readable.
func compact[T any](v T) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v) // only strings, and lists and maps of them, come here
	return strings.TrimSpace(b.String())
}

type text struct{ to *string }

func (text) literal(typed string) string { return compact(typed) }
func (text) accepts() string             { return "a string" }
func (f text) String() string            { return *f.to }

func (f text) decode(v hujson.Value) error {
	if v.Value.Kind() != '"' {
		return mismatch(v, f)
	}
	*f.to = scalar(v)
	return nil
}

// choice is one of a few words. An empty option means that it may stay unset.
type choice struct {
	to      *string
	options []string
}

func (choice) literal(typed string) string { return compact(typed) }
func (f choice) String() string            { return *f.to }

func (f choice) accepts() string {
	return "one of " + strings.TrimPrefix(strings.Join(f.options, ", "), ", ")
}

func (f choice) decode(v hujson.Value) error {
	word := strings.ToLower(strings.TrimSpace(scalar(v)))
	if v.Value.Kind() != '"' || !slices.Contains(f.options, word) {
		return mismatch(v, f)
	}
	*f.to = word
	return nil
}

type template struct{ text }

var (
	placeholder  = regexp.MustCompile(`\{\w+\}`)
	placeholders = []string{"{subject}", "{title}", "{id}", "{number}", "{total}"}
)

func (template) accepts() string { return "a template with any of " + strings.Join(placeholders, ", ") }

func (f template) decode(v hujson.Value) error {
	unknown := func(p string) bool { return !slices.Contains(placeholders, p) }
	if strings.TrimSpace(scalar(v)) == "" || slices.ContainsFunc(placeholder.FindAllString(scalar(v), -1), unknown) {
		return mismatch(v, f)
	}
	return f.text.decode(v)
}

type toggle struct{ to *bool }

func (toggle) accepts() string  { return "true or false" }
func (f toggle) String() string { return strconv.FormatBool(*f.to) }

func (toggle) literal(typed string) string {
	switch strings.ToLower(strings.TrimSpace(typed)) {
	case "true", "yes", "on", "1":
		return "true"
	case "false", "no", "off", "0":
		return "false"
	}
	return compact(typed)
}

func (f toggle) decode(v hujson.Value) error {
	kind := v.Value.Kind()
	if kind != 't' && kind != 'f' {
		return mismatch(v, f)
	}
	*f.to = kind == 't'
	return nil
}

// noMost is the bound of a count that has none of its own; a float64 holds it exactly.
const noMost = 1 << 53

type count[T int | int64] struct {
	to          *T
	least, most int64
}

var typedCount = regexp.MustCompile(`^([1-9]\d{0,2}(?:[,_]\d{3})+|0|[1-9]\d*)([km]?)$`)

func (f count[T]) String() string { return fmt.Sprint(*f.to) }

func (count[T]) literal(typed string) string {
	m := typedCount.FindStringSubmatch(strings.ToLower(strings.TrimSpace(typed)))
	if m == nil {
		return compact(typed)
	}
	return strings.NewReplacer(",", "", "_", "", "k", "000", "m", "000000").Replace(m[0])
}

func (f count[T]) accepts() string {
	if f.most == noMost {
		return fmt.Sprintf("a whole number, at least %d", f.least)
	}
	return fmt.Sprintf("a whole number from %d to %d", f.least, f.most)
}

func (f count[T]) decode(v hujson.Value) error {
	n, err := strconv.ParseFloat(scalar(v), 64)
	if v.Value.Kind() != '0' || err != nil || n != math.Trunc(n) || n < float64(f.least) || n > float64(f.most) {
		return mismatch(v, f)
	}
	*f.to = T(n)
	return nil
}

type duration struct {
	to *time.Duration
	// bare is the unit of a number that has none.
	bare time.Duration
}

func (duration) literal(typed string) string { return compact(typed) }
func (duration) accepts() string             { return "a time such as 90s, 15m or 2h, or none" }

func (f duration) String() string {
	if *f.to == 0 {
		return "none"
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(f.to.String())
}

func (f duration) decode(v hujson.Value) error {
	typed := strings.ToLower(strings.TrimSpace(scalar(v)))
	if typed == "none" {
		typed = "0"
	}
	if _, err := strconv.ParseFloat(typed, 64); err == nil {
		typed += map[time.Duration]string{time.Second: "s", time.Minute: "m"}[f.bare]
	}
	d, err := time.ParseDuration(typed)
	if err != nil || d < 0 {
		return mismatch(v, f)
	}
	*f.to = d
	return nil
}

// list takes a single string as a list of one.
type list struct{ to *[]string }

func (list) accepts() string             { return "a list of strings" }
func (list) literal(typed string) string { return jsonOrString(typed) }
func (f list) String() string            { return compact(append([]string{}, *f.to...)) }

func (f list) decode(v hujson.Value) error {
	*f.to = nil
	for _, item := range elements(v) {
		if item.Value.Kind() != '"' {
			return mismatch(item, f)
		}
		*f.to = append(*f.to, scalar(item))
	}
	return nil
}

const everyFile = "**"

// globsOrAll is a list of globs for which true stands for every file.
type globsOrAll struct{ list }

func (globsOrAll) accepts() string { return "a list of globs, or true for all" }

func (f globsOrAll) literal(typed string) string {
	if word := (toggle{}).literal(typed); word == "true" || word == "false" {
		return word
	}
	return f.list.literal(typed)
}

func (f globsOrAll) decode(v hujson.Value) error {
	switch v.Value.Kind() {
	case 't':
		*f.to = []string{everyFile}
	case 'f':
		*f.to = nil
	default:
		return f.list.decode(v)
	}
	return nil
}
