package config

import (
	"cmp"
	"maps"
	"regexp"
	"strings"
	"time"

	"github.com/tailscale/hujson"
)

type checks struct{ to *[]Check }

func (checks) literal(typed string) string { return jsonOrString(typed) }

func (checks) accepts() string {
	return "a list of commands, or of objects with name, command, paths, when and timeout"
}

func (f checks) decode(v hujson.Value) error {
	*f.to = nil
	names := map[string]bool{}
	for _, item := range elements(v) {
		var c Check
		var when string
		switch item.Value.Kind() {
		case '"':
			c.Command = scalar(item)
		case '{':
			err := decodeObject(item, map[string]decoder{
				"name":    text{&c.Name},
				"command": text{&c.Command},
				"paths":   list{&c.Paths},
				"when":    choice{&when, []string{"claim", "end"}},
				"timeout": duration{&c.Timeout, time.Second},
			})
			if err != nil {
				return err
			}
		default:
			return mismatch(item, f)
		}
		c.Name, c.AtEnd = cmp.Or(c.Name, c.Command), when == "end"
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

func (f checks) String() string {
	type object struct {
		Name    string   `json:"name"`
		Command string   `json:"command"`
		Paths   []string `json:"paths,omitempty"`
		When    string   `json:"when,omitempty"`
		Timeout string   `json:"timeout,omitempty"`
	}
	var shown []string
	for _, c := range *f.to {
		o := object{Name: c.Name, Command: c.Command, Paths: c.Paths}
		if c.AtEnd {
			o.When = "end"
		}
		if c.Timeout > 0 {
			o.Timeout = duration{to: &c.Timeout}.String()
		}
		if c.Name == c.Command && len(c.Paths) == 0 && o.When+o.Timeout == "" {
			shown = append(shown, compact(c.Command))
		} else {
			shown = append(shown, compact(o))
		}
	}
	return "[" + strings.Join(shown, ",") + "]"
}

type servers struct{ to *map[string]MCPServer }

func (servers) literal(typed string) string { return jsonOrString(typed) }
func (servers) accepts() string             { return "an object of servers by name" }

func (f servers) decode(v hujson.Value) error {
	*f.to = map[string]MCPServer{}
	if named, ok := v.Value.(*hujson.Array); ok {
		for _, item := range named.Elements {
			if err := f.add("", item); err != nil {
				return err
			}
		}
		return nil
	}
	return eachMember(v, func(name, value hujson.Value) error { return f.add(scalar(name), value) })
}

func (f servers) add(name string, v hujson.Value) error {
	var s MCPServer
	err := decodeObject(v, map[string]decoder{
		"name":    text{&name},
		"type":    choice{&s.Type, []string{"stdio", "local", "http", "sse"}},
		"command": text{&s.Command},
		"args":    list{&s.Args},
		"env":     stringMap{&s.Env},
		"url":     text{&s.URL},
		"headers": stringMap{&s.Headers},
		"tools":   list{&s.Tools},
	})
	if err != nil {
		return err
	}
	remote := s.Type == "http" || s.Type == "sse" || s.Type == "" && s.URL != ""
	_, twice := (*f.to)[name]
	switch {
	case name == "" || twice:
		return faultAt(v, "needs a name of its own for each server")
	case remote && (s.URL == "" || s.Command != ""), !remote && (s.Command == "" || s.URL != ""):
		return faultAt(v, `needs either a "command" (type stdio) or a "url" (type http or sse) for the server %q`, name)
	case remote:
		s.Type = cmp.Or(s.Type, "http")
	default:
		s.Type = "stdio"
	}
	(*f.to)[name] = s
	return nil
}

// urlSecrets matches the parts of a URL that carry credentials: user and query.
var urlSecrets = regexp.MustCompile(`(//)[^/]*(@)|(\?).*`)

func (f servers) String() string {
	hide := func(secrets map[string]string) map[string]string {
		hidden := maps.Clone(secrets)
		for name := range hidden {
			hidden[name] = "***"
		}
		return hidden
	}
	shown := map[string]MCPServer{}
	for name, s := range *f.to {
		s.Env, s.Headers = hide(s.Env), hide(s.Headers)
		s.URL = urlSecrets.ReplaceAllString(s.URL, "${1}${3}***${2}")
		shown[name] = s
	}
	return compact(shown)
}

type stringMap struct{ to *map[string]string }

func (f stringMap) decode(v hujson.Value) error {
	*f.to = map[string]string{}
	return eachMember(v, func(name, value hujson.Value) error {
		if value.Value.Kind() != '"' {
			return faultAt(value, "needs a string for %s: put the value in quotes", scalar(name))
		}
		(*f.to)[scalar(name)] = scalar(value)
		return nil
	})
}
