//go:build unix

package guard

import "testing"

func TestOnlyCommandsThatStartNothingElseAreKnownToOnlyTouchFiles(t *testing.T) {
	for line, want := range map[string]bool{
		"cat a | grep -n b | head > c":                   true,
		"mkdir -p a && cat > a/b <<'END'\nnpm test\nEND": true,
		"cd src; git --no-pager diff; rg 'a b'":          true,
		"npm test":                                       false,
		"echo $(./server)":                               false,
		"ls && make":                                     false,
		"$TOOL a":                                        false,
		"catalog":                                        false,
		"git commit -m a":                                false,
		"find . -name '*.sql' -exec psql -f {} +":        false,
		"cat 'a":                                         false,
	} {
		if got := OnlyTouchesFiles(line); got != want {
			t.Errorf("%q: got %v, want %v", line, got, want)
		}
	}
}
