package config

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// memberIndex is -1 for a key that the object does not have.
func memberIndex(object *hujson.Object, key string) int {
	return slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool { return scalar(m.Name) == key })
}

// ensureMember returns the value of key, adding it at the end if it is missing.
// depth is how deep the object's members are nested, from 1.
func ensureMember(object *hujson.Object, key, newline string, depth int) *hujson.Value {
	const indent = "  "
	if i := memberIndex(object, key); i >= 0 {
		return &object.Members[i].Value
	}
	lead, found := lastMemberIndent(object)
	if !found {
		lead = strings.Repeat(indent, depth)
	}
	// A comment after the last member is about that member, so it stays behind it.
	comments := strings.TrimRight(string(object.AfterExtra), " \t\r\n")
	beforeBrace := string(object.AfterExtra[len(comments):])
	if !strings.Contains(beforeBrace, "\n") {
		beforeBrace = newline + strings.Repeat(indent, depth-1)
	}
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(comments + newline + lead), Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" ")},
	})
	object.AfterExtra = hujson.Extra(beforeBrace)
	return &object.Members[len(object.Members)-1].Value
}

// lastMemberIndent returns the indentation of the last member, if that starts a line.
func lastMemberIndent(object *hujson.Object) (indent string, found bool) {
	if len(object.Members) == 0 {
		return "", false
	}
	before := string(object.Members[len(object.Members)-1].Name.BeforeExtra)
	lineBreak := strings.LastIndexByte(before, '\n')
	indent = before[lineBreak+1:]
	return indent, lineBreak >= 0 && strings.TrimSpace(indent) == ""
}

// removeMember deletes a member. The comments before it stay: they may be about its neighbour.
func removeMember(object *hujson.Object, key string) bool {
	i := memberIndex(object, key)
	if i < 0 {
		return false
	}
	comments := object.Members[i].Name.BeforeExtra
	object.Members = slices.Delete(object.Members, i, i+1)
	next := &object.AfterExtra
	if i < len(object.Members) {
		next = &object.Members[i].Name.BeforeExtra
	}
	// What follows starts a line of its own, so the removed member's line would stay as a blank one.
	if bytes.HasPrefix(bytes.TrimLeft(*next, " \t\r"), []byte("\n")) {
		comments = bytes.TrimRight(comments, " \t\r\n")
	}
	*next = slices.Concat(comments, *next)
	return true
}
