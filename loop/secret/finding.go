package secret

import (
	"regexp"
	"slices"
	"strings"
)

// finding is a value that may be a secret, and the key that it was given under, if any.
type finding struct {
	key, value string
	kind       kind
}

// kind says how sure it is that a value is a secret.
type kind int

const (
	// unusualSetting is a value that only its looks speak for, as of MODEL=gpt-4o-mini-2024-07-18.
	unusualSetting kind = iota
	// aboutSecrets is a value whose key has to do with secrets, as of COOKIE_NAME=session_id.
	aboutSecrets
	// password is a value whose key, or whose place in an address, says that it is one.
	password
)

// A value this long is in a file only if someone put it there.
const distinctSecret = 16

var (
	secretKey   = regexp.MustCompile(`(?i)secret|token|pass|pwd|key|auth|credential|private|salt|dsn|cookie|signature|webhook`)
	passwordKey = regexp.MustCompile(`(?i)(secret|token|pass|passwd|password|passphrase|pwd|key|salt)$`)
	// Under a key that does not say "secret", what looks like a word, a number, a path or an address is a setting.
	ordinary  = regexp.MustCompile(`^([A-Za-z ]{1,15}|[\d.:]{1,21}|\.?/.*|\w+://[^@?]*|[a-z_.@-]{1,15}(:\d+)?)$`)
	generated = regexp.MustCompile(`[A-Za-z0-9]{12}`)
	// everyday is what code has too: a few words, a number or a path.
	everyday = regexp.MustCompile(`^([A-Za-z_. -]{1,24}|\d+|\.{0,2}/[\w./-]*)$`)
)

// wellKnown are the passwords that programs and tutorials come with. They keep nothing safe, and code is full of them.
var wellKnown = strings.Fields(`postgres postgresql mysql mariadb mongodb rabbitmq elastic minioadmin keycloak docker database localhost
	password password123 passw0rd secret supersecret changeme changeit example default development production testing 123456 12345678`)

func (f finding) isWellKnown() bool {
	value := strings.ToLower(f.value)
	return slices.Contains(wellKnown, value) || strings.Contains(strings.ToLower(f.key), value)
}

// surroundings are the text before and after a value.
type surroundings struct{ before, after string }

// telltales are the surroundings in which the value is the secret, and cannot be anything else.
func (f finding) telltales() []surroundings {
	anywhere := []surroundings{{}}
	isUnusual := len(f.value) >= distinctSecret && !strings.Contains(f.value, "://") && strings.ContainsAny(f.value, "0123456789")
	switch {
	case isUnusual && (f.kind != unusualSetting || generated.MatchString(f.value)):
		return anywhere
	case f.kind != password:
		return nil
	case !everyday.MatchString(f.value):
		return anywhere
	}
	beside := []surroundings{{before: ":", after: "@"}}
	if f.key == "" {
		return beside
	}
	for _, between := range []string{"=", `="`, "='", ": ", `: "`, `": "`, " = ", ` = "`} {
		beside = append(beside, surroundings{before: f.key + between})
	}
	return beside
}
