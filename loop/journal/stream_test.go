package journal

import (
	"strings"
	"testing"

	"ralph/loop/event"
)

func TestALongTranscriptIsStreamedFromItsStart(t *testing.T) {
	dir := t.TempDir()
	run := At(dir, dir).New("branch", "", Source{})
	if err := run.Save(); err != nil {
		t.Fatal(err)
	}
	opened, err := run.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	for _, text := range []string{"first", strings.Repeat("x", transcriptLimit), "last"} {
		if err := opened.Append(event.Event{Task: "task", Body: event.Notice{Text: text}}); err != nil {
			t.Fatal(err)
		}
	}
	count := 0
	err = run.EachInTranscript("task", func(event.Event) { count++ })
	if err != nil || count != 3 {
		t.Fatalf("read %d events: %v", count, err)
	}
}
