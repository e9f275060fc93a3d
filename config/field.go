package config

import (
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

// textField is any string.
type textField struct{ to *string }

func (textField) literal(typed string) string { return compactJSON(typed) }
func (textField) accepts() string             { return "a string" }
func (f textField) String() string            { return *f.to }

func (f textField) decode(v hujson.Value) error {
	if !isString(v) {
		return mismatch(v, f)
	}
	*f.to = scalar(v)
	return nil
}

// choiceField is one of a few words. An empty option means that it may stay unset.
type choiceField struct {
	to      *string
	options []string
}

func (choiceField) literal(typed string) string { return compactJSON(typed) }
func (f choiceField) String() string            { return *f.to }

func (f choiceField) accepts() string {
	return "one of " + strings.TrimPrefix(strings.Join(f.options, ", "), ", ")
}

func (f choiceField) decode(v hujson.Value) error {
	word := strings.ToLower(strings.TrimSpace(scalar(v)))
	if !isString(v) || !slices.Contains(f.options, word) {
		return mismatch(v, f)
	}
	*f.to = word
	return nil
}

// templateField is a commit message with placeholders.
type templateField struct{ textField }

var (
	placeholder  = regexp.MustCompile(`\{\w+\}`)
	placeholders = []string{"{subject}", "{title}", "{id}", "{number}", "{total}"}
)

func (templateField) accepts() string {
	return "a template with any of " + strings.Join(placeholders, ", ")
}

func (f templateField) decode(v hujson.Value) error {
	if strings.TrimSpace(scalar(v)) == "" {
		return mismatch(v, f)
	}
	for _, used := range placeholder.FindAllString(scalar(v), -1) {
		if !slices.Contains(placeholders, used) {
			return mismatch(v, f)
		}
	}
	return f.textField.decode(v)
}

// toggleField is on or off.
type toggleField struct{ to *bool }

func (toggleField) accepts() string  { return "true or false" }
func (f toggleField) String() string { return strconv.FormatBool(*f.to) }

func (toggleField) literal(typed string) string {
	switch strings.ToLower(strings.TrimSpace(typed)) {
	case "true", "yes", "on", "1":
		return "true"
	case "false", "no", "off", "0":
		return "false"
	}
	return compactJSON(typed)
}

func (f toggleField) decode(v hujson.Value) error {
	kind := v.Value.Kind()
	if kind != jsonTrue && kind != jsonFalse {
		return mismatch(v, f)
	}
	*f.to = kind == jsonTrue
	return nil
}

// unbounded is the bound of a count that has none of its own; a float64 holds it exactly.
const unbounded = 1 << 53

// countField is a whole number, which may be typed as 1,000 or 500k.
type countField[T int | int64] struct {
	to          *T
	least, most int64
}

var typedCount = regexp.MustCompile(`^([1-9]\d{0,2}(?:[,_]\d{3})+|0|[1-9]\d*)([km]?)$`)

func (f countField[T]) String() string { return fmt.Sprint(*f.to) }

func (countField[T]) literal(typed string) string {
	m := typedCount.FindStringSubmatch(strings.ToLower(strings.TrimSpace(typed)))
	if m == nil {
		return compactJSON(typed)
	}
	return strings.NewReplacer(",", "", "_", "", "k", "000", "m", "000000").Replace(m[0])
}

func (f countField[T]) accepts() string {
	if f.most == unbounded {
		return fmt.Sprintf("a whole number, at least %d", f.least)
	}
	return fmt.Sprintf("a whole number from %d to %d", f.least, f.most)
}

func (f countField[T]) decode(v hujson.Value) error {
	n, err := strconv.ParseFloat(scalar(v), 64)
	isWhole := v.Value.Kind() == jsonNumber && err == nil && n == math.Trunc(n)
	if !isWhole || n < float64(f.least) || n > float64(f.most) {
		return mismatch(v, f)
	}
	*f.to = T(n)
	return nil
}

// amountField is a number that may have decimals, and is typed like a count.
type amountField struct{ to *float64 }

func (amountField) accepts() string  { return "a number, at least 0" }
func (f amountField) String() string { return strconv.FormatFloat(*f.to, 'f', -1, 64) }

func (amountField) literal(typed string) string {
	if n, err := strconv.ParseFloat(strings.TrimSpace(typed), 64); err == nil && n <= unbounded && n >= 0 {
		return compactJSON(n)
	}
	return countField[int64]{}.literal(typed)
}

func (f amountField) decode(v hujson.Value) error {
	n, err := strconv.ParseFloat(scalar(v), 64)
	if v.Value.Kind() != jsonNumber || err != nil || n < 0 {
		return mismatch(v, f)
	}
	*f.to = n
	return nil
}

// durationField is a time limit, for which 0 and "none" mean no limit.
type durationField struct {
	to *time.Duration
	// bareUnit is the unit of a number that has none.
	bareUnit time.Duration
}

var unitSuffixes = map[time.Duration]string{time.Second: "s", time.Minute: "m"}

func (durationField) literal(typed string) string { return compactJSON(typed) }
func (durationField) accepts() string             { return "a time such as 90s, 15m or 2h, or none" }

func (f durationField) String() string {
	if *f.to == 0 {
		return "none"
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(f.to.String())
}

func (f durationField) decode(v hujson.Value) error {
	typed := strings.ToLower(strings.TrimSpace(scalar(v)))
	if typed == "none" {
		typed = "0"
	}
	if _, err := strconv.ParseFloat(typed, 64); err == nil {
		typed += unitSuffixes[f.bareUnit]
	}
	d, err := time.ParseDuration(typed)
	if err != nil || d < 0 {
		return mismatch(v, f)
	}
	*f.to = d
	return nil
}

// listField is a list of strings. It takes a single string as a list of one.
type listField struct{ to *[]string }

func (listField) accepts() string             { return "a list of strings" }
func (listField) literal(typed string) string { return jsonOrString(typed) }
func (f listField) String() string            { return compactJSON(append([]string{}, *f.to...)) }

func (f listField) decode(v hujson.Value) error {
	*f.to = nil
	for _, item := range elements(v) {
		if !isString(item) {
			return mismatch(item, f)
		}
		*f.to = append(*f.to, scalar(item))
	}
	return nil
}

const everyFile = "**"

// globsField is a list of globs for which true stands for every file.
type globsField struct{ listField }

func (globsField) accepts() string { return "a list of globs, or true for all" }

func (f globsField) literal(typed string) string {
	if word := (toggleField{}).literal(typed); word == "true" || word == "false" {
		return word
	}
	return f.listField.literal(typed)
}

func (f globsField) decode(v hujson.Value) error {
	switch v.Value.Kind() {
	case jsonTrue:
		*f.to = []string{everyFile}
	case jsonFalse:
		*f.to = nil
	default:
		return f.listField.decode(v)
	}
	return nil
}
