package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/tailscale/hujson"

	"ralph/config/textfile"
)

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

func mismatch(v hujson.Value, f field) error {
	got := map[hujson.Kind]string{'{': "an object", '[': "a list"}[v.Value.Kind()]
	if literal, ok := v.Value.(hujson.Literal); ok {
		got = fmt.Sprintf("%.60s", string(literal))
	}
	return faultAt(v, "must be %s, not %s", f.accepts(), got)
}

// under says that the fault in err lies inside key.
func under(key string, err error) error {
	if f, ok := errors.AsType[*fault](err); ok {
		f.key = strings.TrimSuffix(key+"."+f.key, ".")
	}
	return err
}

// scalar is the text of a string, number or boolean, and "" for anything else.
func scalar(v hujson.Value) string {
	if literal, ok := v.Value.(hujson.Literal); ok {
		return literal.String()
	}
	return ""
}

func elements(v hujson.Value) []hujson.Value {
	if array, ok := v.Value.(*hujson.Array); ok {
		return array.Elements
	}
	return []hujson.Value{v}
}

// jsonOrString tells a typed list or object from a command such as `[ -f x ]`.
func jsonOrString(typed string) string {
	if v, err := textfile.ParseJSON("", typed); err == nil && scalar(v) == "" && v.Value.Kind() != '"' {
		v.Standardize()
		return strings.TrimSpace(v.String())
	}
	return compact(typed)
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
		if m.Value.Value.Kind() == 'n' {
			continue
		}
		if err := visit(m.Name, m.Value); err != nil {
			return err
		}
	}
	return nil
}

func decodeObject(v hujson.Value, fields map[string]decoder) error {
	return eachMember(v, func(name, value hujson.Value) error {
		key := scalar(name)
		if f, known := fields[key]; known {
			return under(key, f.decode(value))
		}
		if key == "$schema" {
			return nil
		}
		return faultAt(name, "has no key %q: %s", key, suggest(key, slices.Sorted(maps.Keys(fields))))
	})
}

// group is the settings that share a prefix in the table, and an object in a file.
type group map[string]decoder

func (g group) decode(v hujson.Value) error { return decodeObject(v, g) }

func find(key string) (setting, error) {
	for _, row := range table {
		if row.key == key {
			return row, nil
		}
	}
	return setting{}, fmt.Errorf("there is no setting %q: %s", key, suggest(key, Keys()))
}

// suggest says what to type instead of a key that is not among known.
func suggest(key string, known []string) string {
	fold := func(s string) string { return strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(s)) }
	typed := fold(fmt.Sprintf("%.60s", key))
	best, least := "", len(typed)/3+2
	for _, name := range known {
		spellings := []string{name, name[strings.IndexByte(name, '.')+1:]}
		if i := slices.IndexFunc(table, func(row setting) bool { return row.key == name }); i >= 0 {
			spellings = append(spellings, table[i].flag.name, table[i].flag.alias)
		}
		for _, spelling := range spellings {
			if d := levenshtein.ComputeDistance(typed, fold(spelling)); spelling != "" && d < least {
				best, least = name, d
			}
		}
	}
	switch {
	case best != "":
		return fmt.Sprintf("did you mean %q?", best)
	case len(known) > 10:
		return "`ralph config list` shows the keys"
	}
	return "the keys are " + strings.Join(known, ", ")
}
