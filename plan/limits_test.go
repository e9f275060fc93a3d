package plan

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// bytesAllocatedBy counts all that a function allocates, whether or not it is freed again.
func bytesAllocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestAHugePlanIsRefusedBeforeItIsParsed(t *testing.T) {
	const tooLong = "longer than the limit of 1,000,000 lines"
	manyLines := strings.Repeat("a\n", maxLines+1)
	for name, c := range map[string]struct{ file, body, want string }{
		"boxes":               {"a.md", strings.Repeat("- [ ] a\n", 3_000_000), tooLong},
		"headings":            {"a.md", strings.Repeat("# a\n", maxLines+1), tooLong},
		"prose":               {"a.txt", manyLines, tooLong},
		"carriage returns":    {"a.txt", strings.Repeat("a\r", maxLines+1), tooLong},
		"a spec":              {"specs/a.md", manyLines, tooLong},
		"PROGRESS.md":         {"PROGRESS.md", manyLines, "PROGRESS.md is " + tooLong},
		"nested lines":        {"a.md", strings.Repeat(strings.Repeat("- ", 100)+"a\n", 10_001), tooLong},
		"blanks in deep list": {"a.md", strings.Repeat("- ", 100) + "a" + strings.Repeat("\n", 10_001), tooLong},
		"deep quotes":         {"a.md", strings.Repeat(">", 100_000), "a.md:1: lists or quotes are nested deeper than the limit of 200"},
		"dependencies":        {"a.md", "- [ ] a\n  Depends on: " + strings.Repeat("b,", maxDependencyText), "limit of 4 MB"},
		"JSON values":         {"a.json", "[" + strings.Repeat("1,", 1_000_000) + "1]", "limit of 1,000,000 JSON values"},
		"deep JSON":           {"a.json", strings.Repeat("[", 20_000), "the limit is 10,000"},
		"YAML values":         {"a.yaml", strings.Repeat("- a\n", maxYAMLValues+1), "limit of 500,000 YAML values"},
		"deep YAML":           {"a.yaml", strings.Repeat("- ", 101) + "a", "deeper than the limit of 100"},
	} {
		t.Run(name, func(t *testing.T) {
			src := put(t, t.TempDir(), c.file, c.body)
			switch c.file {
			case "specs/a.md":
				src.Path = "specs"
			case "PROGRESS.md":
				src = Source{Root: src.Root, Text: "A task"}
			}
			var err error
			allocated := bytesAllocatedBy(func() { _, err = Load(src) })
			fails(t, err, c.want)
			// Reading takes a few copies of the file, and parsing would take a hundred.
			if most := uint64(16*len(c.body) + 1<<20); allocated > most {
				t.Errorf("the refusal took %d bytes, want at most %d", allocated, most)
			}
		})
	}
}

func TestTooManyTasksAreRefused(t *testing.T) {
	for file, body := range map[string]string{
		"checklist.md": strings.Repeat("[ ] a\n", MaxTasks+1),
		"prd.json":     "[" + strings.Repeat(`"a",`, MaxTasks+1) + "]",
	} {
		_, err := Load(put(t, t.TempDir(), file, body))
		fails(t, err, file, "100000", "split it up")
	}
}

func TestTextThatEveryTaskRepeatsCountsTowardsALimit(t *testing.T) {
	const tasks = 35_000
	text := strings.Repeat("a", sectionBudget)
	for file, body := range map[string]string{
		"checklist.md": "## Part\n" + text + "\n" + strings.Repeat("[ ] a\n", tasks),
		"prd.json":     fmt.Sprintf(`{"phases": [{"goal": %q, "tasks": [%s]}]}`, text, strings.Repeat(`{"title": "a"},`, tasks)),
	} {
		_, err := Load(put(t, t.TempDir(), file, body))
		fails(t, err, file, "limit of 128 MB", "split it up")
	}
}

func TestListsThatEndDoNotAddUpToDeepNesting(t *testing.T) {
	body := strings.Repeat("- [ ] a\n    - b\n\t\t1. > c\n\nText\n\n", maxNesting)
	equal(t, len(load(t, put(t, t.TempDir(), "a.md", body)).Tasks), maxNesting)
}
