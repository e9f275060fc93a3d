// Package secret knows the values that must not be shown or stored, and masks them in text and in events.
// It imports gitops, loop/event and config/textfile.
package secret

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ralph/loop/event"
)

// Set holds the values that must reach no log, screen, commit or comment.
type Set struct {
	mu       sync.RWMutex
	values   []string // the longest first, so that none is masked only in part
	distinct []string // those that are in no file by chance
	replacer *strings.Replacer
}

const (
	mask = "***"
	// Masking a shorter value would garble ordinary text, and give the value away by doing so.
	shortestSecret = 6
	// A value this long is in a file only if someone put it there.
	distinctSecret = 16
)

var (
	// assignment matches KEY=value and key: value, with the value in double quotes, in single quotes or bare.
	assignment = regexp.MustCompile(`^(?:export\s+)?([\w./:@-]+?)\s*(?:=|:\s)\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|["']?(.*?))(?:\s+#.*)?$`)
	// A member of a JSON object, and the password of a .netrc.
	member    = regexp.MustCompile(`"([^"]+)"\s*:\s*"((?:[^"\\]|\\.)*)"|(?:^|\s)(password) +([^\s=:]\S*)`)
	secretKey = regexp.MustCompile(`(?i)secret|token|pass|pwd|key|auth|credential|private|salt|dsn|cookie|signature|webhook`)
	// Under a key that does not say "secret", what looks like a word, a number, a path or an address is a setting.
	ordinary = regexp.MustCompile(`^([A-Za-z ]{1,15}|[\d.:]{1,21}|\.?/.*|\w+://[^@?]*|[a-z_.@-]{1,15}(:\d+)?)$`)
	// Under such a key, a name like gpt-4o-mini-2024-07-18 is masked, but source code may have it too.
	generated = regexp.MustCompile(`[A-Za-z0-9]{12}`)
)

// Add takes values in.
func (s *Set) Add(values ...string) { s.add(values, nil) }

// add takes in values that are certainly secrets, and values that only look like one.
func (s *Set) add(certain, likely []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range certain {
		s.addValue(value, true)
	}
	for _, value := range likely {
		s.addValue(value, false)
	}
	s.values = longestFirst(s.values)
	s.distinct = longestFirst(s.distinct)
	var pairs []string
	for _, value := range s.values {
		pairs = append(pairs, value, mask)
	}
	s.replacer = strings.NewReplacer(pairs...)
}

func (s *Set) addValue(value string, certain bool) {
	// Text is made printable before it is masked, so the value has to be too.
	value = event.Printable(value)
	if len(value) >= shortestSecret {
		s.values = append(s.values, value)
	}
	unusual := len(value) >= distinctSecret && !strings.Contains(value, "://") && strings.ContainsAny(value, "0123456789")
	if unusual && (certain || generated.MatchString(value)) {
		s.distinct = append(s.distinct, value)
	}
}

// longestFirst sorts values and drops the repeats.
func longestFirst(values []string) []string {
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(values)
}

// Clean makes text safe to show and to store: printable, and with every secret masked.
func (s *Set) Clean(text string) string {
	text = event.Printable(text)
	s.mu.RLock()
	defer s.mu.RUnlock()
	if len(s.values) == 0 {
		return text
	}
	return s.replacer.Replace(text)
}

// In reports whether text holds a secret that cannot be there by chance.
func (s *Set) In(text string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.ContainsFunc(s.distinct, func(value string) bool { return strings.Contains(text, value) })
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
