package config

import (
	"maps"
	"regexp"

	"github.com/tailscale/hujson"
)

// serversField is the MCP servers: an object by name, or a list in which each has a "name".
type serversField struct{ to *map[string]MCPServer }

func (serversField) literal(typed string) string { return jsonOrString(typed) }
func (serversField) accepts() string             { return "an object of servers by name" }

func (f serversField) decode(v hujson.Value) error {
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

func (f serversField) add(name string, v hujson.Value) error {
	var s MCPServer
	err := decodeObject(v, map[string]decoder{
		"name":    textField{&name},
		"type":    choiceField{&s.Type, []string{"stdio", "local", "http", "sse"}},
		"command": textField{&s.Command},
		"args":    listField{&s.Args},
		"env":     stringMapField{&s.Env},
		"url":     textField{&s.URL},
		"headers": stringMapField{&s.Headers},
		"tools":   listField{&s.Tools},
	})
	if err != nil {
		return err
	}
	if _, taken := (*f.to)[name]; name == "" || taken {
		return faultAt(v, "needs a name of its own for each server")
	}
	s.Type = serverType(s)
	needed, unwanted := s.URL, s.Command
	if s.Type == "stdio" {
		needed, unwanted = s.Command, s.URL
	}
	if needed == "" || unwanted != "" {
		return faultAt(v, `needs either a "command" (type stdio) or a "url" (type http or sse) for the server %q`, name)
	}
	(*f.to)[name] = s
	return nil
}

// serverType fills in a type that was left out, and takes "local" as another word for "stdio".
func serverType(s MCPServer) string {
	switch {
	case s.Type == "http" || s.Type == "sse":
		return s.Type
	case s.Type == "" && s.URL != "":
		return "http"
	default:
		return "stdio"
	}
}

// urlSecrets matches the parts of a URL that carry credentials: user and query.
var urlSecrets = regexp.MustCompile(`(//)[^/]*(@)|(\?).*`)

// String hides the secrets, since people paste this into bug reports.
func (f serversField) String() string {
	shown := map[string]MCPServer{}
	for name, s := range *f.to {
		s.Env = hideValues(s.Env)
		s.Headers = hideValues(s.Headers)
		s.URL = urlSecrets.ReplaceAllString(s.URL, "${1}${3}***${2}")
		shown[name] = s
	}
	return compactJSON(shown)
}

func hideValues(secrets map[string]string) map[string]string {
	hidden := maps.Clone(secrets)
	for name := range hidden {
		hidden[name] = "***"
	}
	return hidden
}

type stringMapField struct{ to *map[string]string }

func (f stringMapField) decode(v hujson.Value) error {
	*f.to = map[string]string{}
	return eachMember(v, func(name, value hujson.Value) error {
		if !isString(value) {
			return faultAt(value, "needs a string for %s: put the value in quotes", scalar(name))
		}
		(*f.to)[scalar(name)] = scalar(value)
		return nil
	})
}
