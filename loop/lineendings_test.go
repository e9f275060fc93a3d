package loop_test

import (
	"testing"

	"ralph/loop/event"
)

func TestChecksSeeTheLineEndingsThatACloneWouldHave(t *testing.T) {
	t.Parallel()
	for attributes, c := range map[string]struct{ written, check string }{
		"*.csv text":     {`a\r\n`, "test $(wc -c < new.csv) = 3"},
		"*.csv eol=crlf": {`a\n`, "test $(wc -c < new.csv) = 2"},
	} {
		t.Run(attributes, func(t *testing.T) {
			scenario(t, files{"PLAN.md": checklist("One"), ".gitattributes": attributes + "\n"}, func(w *world) {
				w.Agent(shell("printf '"+c.written+"' > new.csv"), finish("Done."), shell("echo '*.csv -text' > .gitattributes; touch new.csv"), finish("Mended."))
				w.run(0, "--no-review", "--check", "test ! -e new.csv || "+c.check)
				w.Has(w.Told(event.Executor), "line endings in new.csv")
				w.Exec("sh", "-c", "git clone --quiet . ../clone && cd ../clone && "+c.check)
			})
		})
	}
}
