// Package secret knows the values that must not be shown or stored, and masks them in text and in events.
// It imports gitops, loop/event and config/textfile.
package secret

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"ralph/loop/event"
)

// Set holds the values that must reach no log, screen, commit or comment.
type Set struct {
	mu     sync.RWMutex
	values []string // the longest first, so that none is masked only in part
	// telltales are the texts that are in no code by chance, each with its masked form: a value that is unusual, or an everyday word beside its key.
	telltales map[string]string
	inProse   *strings.Replacer
	inCode    *strings.Replacer
}

const (
	mask = "***"
	// Masking a shorter value would garble ordinary text, and give the value away by doing so.
	shortestSecret = 6
)

// Add takes in values that are certainly secrets.
func (s *Set) Add(values ...string) {
	var found []finding
	for _, value := range values {
		found = append(found, finding{value: value, kind: password})
	}
	s.add(found)
}

func (s *Set) add(found []finding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, each := range found {
		// Text is made printable before it is masked, so the value has to be too.
		each.value = event.Printable(each.value)
		if len(each.value) >= shortestSecret && !each.isWellKnown() {
			s.values = append(s.values, each.value)
			s.addTelltales(each)
		}
	}
	s.values = longestFirst(s.values)
	var pairs []string
	for _, value := range s.values {
		pairs = append(pairs, value, mask)
	}
	s.inProse = strings.NewReplacer(pairs...)
	pairs = nil
	for _, text := range longestFirst(slices.Collect(maps.Keys(s.telltales))) {
		pairs = append(pairs, text, s.telltales[text])
	}
	s.inCode = strings.NewReplacer(pairs...)
}

func (s *Set) addTelltales(found finding) {
	if s.telltales == nil {
		s.telltales = map[string]string{}
	}
	for _, around := range found.telltales() {
		s.telltales[around.before+found.value+around.after] = around.before + mask + around.after
	}
}

// longestFirst sorts values and drops the repeats.
func longestFirst(values []string) []string {
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(values)
}

// Clean makes text safe to show and to store: printable, and with every secret masked.
func (s *Set) Clean(text string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return replace(s.inProse, text)
}

// CleanCode is Clean for a diff or a check's output that a model has to judge. A value that code
// could have by chance, such as a plain word, is masked only beside its key, so that the code still reads as it runs.
func (s *Set) CleanCode(text string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return replace(s.inCode, text)
}

func replace(masks *strings.Replacer, text string) string {
	text = event.Printable(text)
	if masks == nil {
		return text
	}
	return masks.Replace(text)
}

// In reports whether text holds a secret that cannot be there by chance.
func (s *Set) In(text string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for telltale := range s.telltales {
		if strings.Contains(text, telltale) {
			return true
		}
	}
	return false
}

// Split cuts streamed text before an end that may be the start of a secret, which has to wait for the next piece.
// That end is not masked yet: it may be a whole secret that a longer one begins with.
func (s *Set) Split(text string) (safe, held string) {
	text = event.Printable(text)
	cut := s.undecided(text)
	return s.Clean(text[:cut]), text[cut:]
}

// undecided reads text as the replacer does, up to where the next piece could change what it finds.
func (s *Set) undecided(text string) (at int) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for at < len(text) {
		rest := text[at:]
		step := 1
		for _, value := range s.values {
			if len(value) > len(rest) && strings.HasPrefix(value, rest) {
				return at
			}
			if value[0] == rest[0] && strings.HasPrefix(rest, value) {
				step = len(value)
				break
			}
		}
		at += step
	}
	return at
}

// AddEnvironment takes in the values of the named variables.
func (s *Set) AddEnvironment(names []string) {
	for _, name := range names {
		s.Add(strings.TrimSpace(os.Getenv(name)))
	}
}
