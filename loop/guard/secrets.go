package guard

import (
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ralph/config/textfile"
	"ralph/gitops"
	"ralph/loop/event"
)

// Secrets are the values that must reach no log, screen, commit or comment.
type Secrets struct {
	mu       sync.RWMutex
	values   []string // the longest first, so that none is masked only in part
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
	assignment = regexp.MustCompile(`^\s*(?:export\s+)?"?([\w./:@-]+?)"?\s*(?:=|: |:")\s*(?:"(.*)",?|'(.*)'|(.*?))(?:\s+#.*)?\s*$`)
	secretKey  = regexp.MustCompile(`(?i)secret|token|pass|pwd|key|auth|credential|private|salt|dsn|cookie|signature|webhook`)
	// Under a key that does not say "secret", what looks like a word, a number, a path or an address is a setting.
	ordinary = regexp.MustCompile(`^([A-Za-z ]{1,15}|[\d.:]{1,21}|\.?/.*|\w+://[^@?]*|[a-z_.@-]{1,15}(:\d+)?)$`)
)

// Add takes values in.
func (s *Secrets) Add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if len(value) >= shortestSecret && !slices.Contains(s.values, value) {
			s.values = append(s.values, value)
		}
	}
	slices.SortFunc(s.values, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, value := range s.values {
		pairs = append(pairs, value, mask)
	}
	s.replacer = strings.NewReplacer(pairs...)
}

// AddFile takes in the values of a file of secrets: a .env, JSON or YAML, or a key.
func (s *Secrets) AddFile(text string) {
	var values []string
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = strings.TrimSpace(line)
		m := assignment.FindStringSubmatch(line)
		if m == nil || strings.Trim(m[2]+m[3]+m[4], "=") == "" {
			if len(line) >= distinctSecret && !strings.ContainsAny(line, " #") && !strings.HasSuffix(line, "_=") && (m == nil || !secretKey.MatchString(m[1])) {
				values = append(values, line)
			}
			continue
		}
		value := m[2] + m[3] + m[4]
		if u, err := url.Parse(value); err == nil {
			password, _ := u.User.Password()
			values = append(values, password)
		}
		if secretKey.MatchString(m[1]) || !ordinary.MatchString(value) {
			values = append(values, value)
		}
	}
	s.Add(values...)
}

// Clean makes text safe to show and to store: printable, and with every secret masked.
func (s *Secrets) Clean(text string) string {
	text = event.Printable(text)
	s.mu.RLock()
	defer s.mu.RUnlock()
	if len(s.values) == 0 {
		return text
	}
	return s.replacer.Replace(text)
}

// In reports whether text holds a secret that cannot be there by chance.
func (s *Secrets) In(text string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.ContainsFunc(s.values, func(value string) bool {
		return len(value) >= distinctSecret && !strings.Contains(value, "://") && strings.ContainsAny(value, "0123456789") && strings.Contains(text, value)
	})
}

// Split cuts streamed text before an end that may be the start of a secret, which has to wait for the next piece.
func (s *Secrets) Split(text string) (safe, held string) {
	text = s.Clean(text)
	s.mu.RLock()
	defer s.mu.RUnlock()
	cut := len(text)
	for _, value := range s.values {
		for i := max(len(text)-len(value)+1, 0); i < cut; i++ {
			if strings.HasPrefix(value, text[i:]) {
				cut = i
			}
		}
	}
	return text[:cut], text[cut:]
}

// AddEnvironment takes in the values of the named variables.
func (s *Secrets) AddEnvironment(names []string) {
	for _, name := range names {
		s.Add(strings.TrimSpace(os.Getenv(name)))
	}
}

// AddFiles takes in the files of secrets at a work tree's root, tracked or not, and those among its loose files.
func (s *Secrets) AddFiles(root string, loose map[string]gitops.Loose) {
	paths := slices.Collect(maps.Keys(loose))
	entries, _ := os.ReadDir(root) // git reports a root that cannot be read
	for _, entry := range entries {
		paths = append(paths, entry.Name())
	}
	for _, path := range paths {
		if gitops.SecretFile(path) {
			text, _ := textfile.Read(filepath.Join(root, path)) // what is not text holds no value to mask
			s.AddFile(text.Body)
		}
	}
}
