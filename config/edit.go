package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"ralph/config/textfile"
)

// Set writes one setting into the file at path, keeping its comments and order.
// A list or an object is typed as JSON.
func Set(path, key, value string) error {
	row, err := find(key)
	if err != nil {
		return err
	}
	scratch := Defaults()
	field := row.field(&scratch)
	v, err := textfile.ParseJSON(key, field.literal(value))
	if err != nil {
		return err
	}
	if err := field.decode(v); err != nil {
		return under(key, err)
	}
	if repeatable(field) && v.Value.Kind() == '"' {
		v = hujson.Value{Value: &hujson.Array{Elements: []hujson.Value{v}}}
	}
	return edit(path, func(object *hujson.Object, newline string) error {
		indent := "  "
		if outer, inner, nested := strings.Cut(key, "."); nested && member(object, key) < 0 {
			parent := place(object, outer, newline, indent)
			if _, ok := parent.Value.(*hujson.Object); !ok {
				parent.Value = &hujson.Object{}
			}
			object, key, indent = parent.Value.(*hujson.Object), inner, indent+indent
		}
		place(object, key, newline, indent).Value = v.Value
		return nil
	})
}

// Reset removes one key from the file at path, even a misspelt one. With key ""
// it removes them all, even from a file that is broken.
func Reset(path, key string) error {
	if key == "" {
		file, err := textfile.ReadOrEmpty(path)
		if err == nil && file.Body == "" {
			return nil
		}
		return textfile.Text{Body: "{}" + file.Newline()}.Write(path)
	}
	return edit(path, func(object *hujson.Object, _ string) error {
		if remove(object, key) {
			return nil
		}
		outer, inner, _ := strings.Cut(key, ".")
		if i := member(object, outer); i >= 0 {
			if nested, ok := object.Members[i].Value.Value.(*hujson.Object); ok && remove(nested, inner) {
				return nil
			}
		}
		_, err := find(key)
		return err
	})
}

// edit rewrites the file if change changes it.
func edit(path string, change func(object *hujson.Object, newline string) error) error {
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
	if err := change(object, file.Newline()); err != nil || v.String() == file.Body {
		return err
	}
	file.Body = v.String()
	return file.Write(path)
}

func member(object *hujson.Object, key string) int {
	return slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool { return scalar(m.Name) == key })
}

// place returns the value of key, adding it at the end if it is missing.
func place(object *hujson.Object, key, newline, indent string) *hujson.Value {
	if i := member(object, key); i >= 0 {
		return &object.Members[i].Value
	}
	lead, closing := newline+indent, newline+indent[2:]
	if n := len(object.Members); n > 0 {
		before := object.Members[n-1].Name.BeforeExtra
		if i := bytes.LastIndexByte(before, '\n'); i >= 0 && len(bytes.TrimSpace(before[i:])) == 0 {
			lead = newline + string(before[i+1:])
		}
	}
	// A comment after the last member is about that member, so it stays behind it.
	comments := bytes.TrimRight(object.AfterExtra, " \t\r\n")
	if space := object.AfterExtra[len(comments):]; bytes.ContainsRune(space, '\n') {
		closing = string(space)
	}
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(string(comments) + lead), Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" ")},
	})
	object.AfterExtra = hujson.Extra(closing)
	return &object.Members[len(object.Members)-1].Value
}

// remove deletes a member. The comments before it stay: they may be about its neighbour.
func remove(object *hujson.Object, key string) bool {
	i := member(object, key)
	if i < 0 {
		return false
	}
	comments := object.Members[i].Name.BeforeExtra
	object.Members = slices.Delete(object.Members, i, i+1)
	next := &object.AfterExtra
	if i < len(object.Members) {
		next = &object.Members[i].Name.BeforeExtra
	}
	if bytes.HasPrefix(bytes.TrimLeft(*next, " \t\r"), []byte("\n")) {
		comments = bytes.TrimRight(comments, " \t\r\n")
	}
	*next = slices.Concat(comments, *next)
	return true
}
