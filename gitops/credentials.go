package gitops

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	secretName  = regexp.MustCompile(`(?i)^(\.env(\..+)?|.+\.env|\.envrc|\.netrc|\.pgpass|\.pypirc|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)|(credentials|secrets?)(\.(json|ya?ml|toml))?|.+\.(key|p12|pfx|jks|keystore))$`)
	exampleName = regexp.MustCompile(`(?i)example|sample|template|\.dist$|\.defaults?$|\.(ts|js|mjs|go|py|md)$`)
)

// SecretFile reports whether a file's name says that it holds secrets. That is a reason to read it for values to mask,
// and none to keep it out of a commit.
func SecretFile(name string) bool {
	base := path.Base(name)
	return secretName.MatchString(base) && !exampleName.MatchString(base)
}

// credentials are the forms in which their issuers hand keys and tokens out. Each starts with plain text,
// which lets the search skip through a large file.
var credentials = []*regexp.Regexp{
	regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(\s|\\[rn])+([\w+/]{20}|Proc-Type:|Version:|Comment:)`),
	regexp.MustCompile(`_authToken=[\w-]{8,}`),
	regexp.MustCompile(`gh[pousr]_[A-Za-z0-9]{36}`),
	regexp.MustCompile(`github_pat_\w{60,}`),
	regexp.MustCompile(`glpat-[\w-]{20,}`),
	regexp.MustCompile(`npm_[A-Za-z0-9]{36}`),
	regexp.MustCompile(`sk-(ant|proj)-[\w-]{60,}`),
	regexp.MustCompile(`sk_live_[A-Za-z0-9]{24,}`),
	regexp.MustCompile(`xox[bpar]-\d{8,}-[\w-]{20,}`),
	regexp.MustCompile(`AKIA[A-Z2-7]{16}\b`),
	regexp.MustCompile(`AIza[\w-]{35}`),
}

// javaKeyStores are how the two kinds of Java key store start.
var javaKeyStores = []string{"\xfe\xed\xfe\xed", "\xce\xce\xce\xce"}

var (
	// givenSecret finds a long value for a key or a password, in a file that is meant for them.
	givenSecret = regexp.MustCompile(`(?i)(?:secret|token|password|passwd|key)["']?\s*[=:\s]\s*["']?([\w+/=.-]{16,})|://[^\s/:@]+:([^\s/@]{12,})@`)
	// placeholder marks a value that only stands in for a secret.
	placeholder = regexp.MustCompile(`(?i)example|dummy|fake|placeholder|change.?me|your|test|local|xxxx|0000|123456789`)
	// standIn is the same for an issuer's form, whose random letters may spell a short word.
	standIn = regexp.MustCompile(`(?i)example|xxxxxxxx|00000000`)
)

// holdsCredential reports whether a file's text has something that can be told for a key, a token or a password.
func holdsCredential(name, text string) bool {
	isReal := func(found string) bool { return !standIn.MatchString(found) }
	for _, form := range credentials {
		if slices.ContainsFunc(form.FindAllString(text, -1), isReal) {
			return true
		}
	}
	if !SecretFile(name) {
		return false
	}
	return isKeyStore(text) || slices.ContainsFunc(givenSecret.FindAllStringSubmatch(text, -1), func(match []string) bool {
		value := match[1] + match[2]
		return strings.ContainsAny(value, "0123456789") && !placeholder.MatchString(value)
	})
}

func isKeyStore(text string) bool {
	const header = 7
	if len(text) < header {
		return false
	}
	// A PKCS #12 file is an ASN.1 sequence, with two bytes for its length, that starts with the version 3.
	isPKCS12 := text[:2] == "\x30\x82" && text[4:header] == "\x02\x01\x03"
	return isPKCS12 || slices.Contains(javaKeyStores, text[:4])
}
