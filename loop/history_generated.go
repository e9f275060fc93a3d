package loop

import (
	"strings"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/generated"
)

// markGenerated adds event.GeneratedHeading to each changed file of a diff that a generator has signed.
func markGenerated(repo *gitops.Repo, diff string) string {
	var marked strings.Builder
	marked.Grow(len(diff))
	previous := ""
	for line := range strings.Lines(diff) {
		// A text file's heading ends with "index OLD..NEW MODE" and its two paths. A new file shows its own start.
		changesText := strings.HasPrefix(previous, "index ") && strings.HasPrefix(line, "--- ") && line != "--- /dev/null\n"
		if changesText {
			_, blob, _ := strings.Cut(strings.Fields(previous)[1], "..")
			// A file that cannot be read, such as a deleted one, is merely not folded.
			head, _ := gitops.BlobStart(repo, blob, generated.HeadSize)
			if generated.Is("", head) {
				marked.WriteString(event.GeneratedHeading + "\n")
			}
		}
		marked.WriteString(line)
		previous = line
	}
	return marked.String()
}
