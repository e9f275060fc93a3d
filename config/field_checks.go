package config

import (
	"cmp"
	"strings"
	"time"

	"github.com/tailscale/hujson"
)

// checksField is a list of checks, each a command or an object.
type checksField struct{ to *[]Check }

func (checksField) literal(typed string) string { return jsonOrString(typed) }

func (checksField) accepts() string {
	return "a list of commands, or of objects with name, command, paths, when, timeout and alone"
}

func (f checksField) decode(v hujson.Value) error {
	*f.to = nil
	names := map[string]bool{}
	for _, item := range elements(v) {
		c, err := f.decodeCheck(item)
		if err != nil {
			return err
		}
		if strings.TrimSpace(c.Command) == "" {
			return faultAt(item, `has a check with no command: give it one, such as "make test"`)
		}
		if names[c.Name] {
			return faultAt(item, "has two checks named %q: rename or remove one", c.Name)
		}
		names[c.Name] = true
		*f.to = append(*f.to, c)
	}
	return nil
}

func (f checksField) decodeCheck(item hujson.Value) (Check, error) {
	if isString(item) {
		return Check{Name: scalar(item), Command: scalar(item)}, nil
	}
	if item.Value.Kind() != jsonObject {
		return Check{}, mismatch(item, f)
	}
	var c Check
	var when string
	err := decodeObject(item, map[string]decoder{
		"name":    textField{&c.Name},
		"command": textField{&c.Command},
		"paths":   listField{&c.Paths},
		"when":    choiceField{&when, []string{"claim", "end"}},
		"timeout": durationField{&c.Timeout, time.Second},
		"alone":   toggleField{&c.Alone},
	})
	c.Name = cmp.Or(c.Name, c.Command)
	c.AtEnd = when == "end"
	return c, err
}

func (f checksField) String() string {
	var shown []string
	for _, c := range *f.to {
		shown = append(shown, checkJSON(c))
	}
	return "[" + strings.Join(shown, ",") + "]"
}

// checkJSON writes a check as a file would hold it: as its command, if there is no more to say.
func checkJSON(c Check) string {
	if c.Name == c.Command && len(c.Paths) == 0 && !c.AtEnd && c.Timeout <= 0 && !c.Alone {
		return compactJSON(c.Command)
	}
	object := struct {
		Name    string   `json:"name"`
		Command string   `json:"command"`
		Paths   []string `json:"paths,omitempty"`
		When    string   `json:"when,omitempty"`
		Timeout string   `json:"timeout,omitempty"`
		Alone   bool     `json:"alone,omitempty"`
	}{Name: c.Name, Command: c.Command, Paths: c.Paths, Alone: c.Alone}
	if c.AtEnd {
		object.When = "end"
	}
	if c.Timeout > 0 {
		object.Timeout = durationField{to: &c.Timeout}.String()
	}
	return compactJSON(object)
}
