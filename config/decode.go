package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// decoder takes one value of a settings file.
type decoder interface{ decode(v hujson.Value) error }

// fault is what is wrong with a value, said of the key that holds it.
type fault struct {
	offset    int
	key, what string
}

func (f *fault) Error() string { return strings.TrimSpace(f.key + " " + f.what) }

func faultAt(v hujson.Value, format string, args ...any) error {
	return &fault{offset: v.StartOffset, what: fmt.Sprintf(format, args...)}
}

// mismatch is the fault of a value that the field does not accept.
func mismatch(v hujson.Value, f field) error {
	var got string
	switch value := v.Value.(type) {
	case *hujson.Object:
		got = "an object"
	case *hujson.Array:
		got = "a list"
	case hujson.Literal:
		got = fmt.Sprintf("%.60s", string(value))
	}
	return faultAt(v, "must be %s, not %s", f.accepts(), got)
}

// underKey says that the fault in err lies inside key.
func underKey(key string, err error) error {
	if f, ok := errors.AsType[*fault](err); ok {
		f.key = strings.TrimSuffix(key+"."+f.key, ".")
	}
	return err
}

// eachMember visits an object's members, but for those that are null.
func eachMember(v hujson.Value, visit func(name, value hujson.Value) error) error {
	object, ok := v.Value.(*hujson.Object)
	if !ok {
		return faultAt(v, `must be an object: {"key": value}`)
	}
	seen := map[string]bool{}
	for _, m := range object.Members {
		name := scalar(m.Name)
		if seen[name] {
			return faultAt(m.Name, "has %q twice: remove one", name)
		}
		seen[name] = true
		if m.Value.Value.Kind() == jsonNull {
			continue
		}
		if err := visit(m.Name, m.Value); err != nil {
			return err
		}
	}
	return nil
}

// decodeObject hands each member to the decoder of its key. An unknown key is a fault.
func decodeObject(v hujson.Value, fields map[string]decoder) error {
	return eachMember(v, func(name, value hujson.Value) error {
		key := scalar(name)
		if f, known := fields[key]; known {
			return underKey(key, f.decode(value))
		}
		if key == "$schema" {
			return nil
		}
		return faultAt(name, "has no key %q: %s", key, suggestKey(key, slices.Sorted(maps.Keys(fields))))
	})
}

// group is the settings that share a prefix in the table, and an object in a file.
type group map[string]decoder

func (g group) decode(v hujson.Value) error { return decodeObject(v, g) }
