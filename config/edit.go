package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"ralph/config/textfile"
)

// Set writes one setting into the file at path, keeping its comments and order.
// A list or an object is typed as JSON.
func Set(path, key, value string) error {
	parsed, err := parseTyped(key, value)
	if err != nil {
		return err
	}
	return editFile(path, func(object *hujson.Object, newline string) error {
		placeOfSetting(object, key, newline).Value = parsed.Value
		return nil
	})
}

// parseTyped turns what the user typed into the JSON for the file, if the setting accepts it.
func parseTyped(key, typed string) (hujson.Value, error) {
	row, err := findSetting(key)
	if err != nil {
		return hujson.Value{}, err
	}
	scratch := Defaults()
	field := row.field(&scratch)
	value, err := textfile.ParseJSON(key, field.literal(typed))
	if err != nil {
		return hujson.Value{}, err
	}
	if err := field.decode(value); err != nil {
		return hujson.Value{}, underKey(key, err)
	}
	if repeatable(field) && isString(value) {
		return hujson.Value{Value: &hujson.Array{Elements: []hujson.Value{value}}}, nil
	}
	return value, nil
}

// placeOfSetting returns the value of a key, which it adds if need be. A key such as
// "hooks.runEnd" goes into the object "hooks", unless the file has it written with its dot.
func placeOfSetting(object *hujson.Object, key, newline string) *hujson.Value {
	outer, inner, nested := strings.Cut(key, ".")
	if !nested || memberIndex(object, key) >= 0 {
		return ensureMember(object, key, newline, 1)
	}
	parent := ensureMember(object, outer, newline, 1)
	members, isObject := parent.Value.(*hujson.Object)
	if !isObject {
		members = &hujson.Object{}
		parent.Value = members
	}
	return ensureMember(members, inner, newline, 2)
}

// Reset removes one key from the file at path, even a misspelt one. With key ""
// it removes them all, even from a file that is broken.
func Reset(path, key string) error {
	if key == "" {
		return resetAll(path)
	}
	return editFile(path, func(object *hujson.Object, _ string) error {
		if removeSetting(object, key) {
			return nil
		}
		// A setting that the file does not have is reset already.
		_, err := findSetting(key)
		return err
	})
}

func resetAll(path string) error {
	file, err := textfile.ReadOrEmpty(path)
	if err == nil && file.Body == "" {
		return nil
	}
	return textfile.Text{Body: "{}" + file.Newline()}.Write(path)
}

// removeSetting reports whether the file had the key, with its dot or inside its group's object.
func removeSetting(object *hujson.Object, key string) bool {
	if removeMember(object, key) {
		return true
	}
	outer, inner, _ := strings.Cut(key, ".")
	i := memberIndex(object, outer)
	if i < 0 {
		return false
	}
	members, isObject := object.Members[i].Value.Value.(*hujson.Object)
	return isObject && removeMember(members, inner)
}

// editFile hands the file's object to change, and saves the file if it differs afterwards.
func editFile(path string, change func(object *hujson.Object, newline string) error) error {
	if path == "" {
		return errors.New("there is no settings file here: go to a git repository, or use --global")
	}
	file, err := textfile.ReadOrEmpty(path)
	if err != nil {
		return err
	}
	if strings.TrimSpace(file.Body) == "" {
		file.Body = "{}" + file.Newline()
	}
	v, err := textfile.ParseJSON(path, file.Body)
	if err != nil {
		return err
	}
	object, ok := v.Value.(*hujson.Object)
	if !ok {
		return fmt.Errorf(`%s must hold an object, {"key": value}: fix it, or run "ralph config reset"`, path)
	}
	if err := change(object, file.Newline()); err != nil {
		return err
	}
	if v.String() == file.Body {
		return nil
	}
	file.Body = v.String()
	return file.Write(path)
}

// SetList is Set for a setting that takes a list of strings.
func SetList(path, key string, values []string) error { return Set(path, key, compactJSON(values)) }
