package check

import (
	"runtime"
	"strings"
	"testing"
)

func TestTrimmedOutputHasOnlyWhatSpeaksOfTheFailure(t *testing.T) {
	// A line that starts with + is kept.
	for name, lines := range map[string][]string{
		"go test": {
			"=== RUN   TestA", "=== PAUSE TestA", "=== CONT  TestA", "    --- PASS: TestA/b (0.00s)", "PASS", "ok  \ta\t0.1s", "?   \tb\t[no test files]",
			"+--- FAIL: TestB (0.00s)", "+    b_test.go:3: got 1", "+FAIL",
		},
		"TAP": {
			"# Subtest: a", "ok 1 - a", "  ---", "  duration_ms: 0.3", "  type: 'test'", "  ...", "ok 2 - b",
			"+not ok 3 - c", "+  ---", "  duration_ms: 2", "+  error: '2 == 1'", "+    run (a.test.js:4:10)", "    Test.run (node:internal/test_runner/test:796:25)", "+  ...",
		},
		"pytest":      {"tests/test_a.py ....     [ 50%]", "tests/test_b.py::test_b PASSED  [ 75%]", "+tests/test_c.py .F   [100%]", "+E   assert 1 == 2"},
		"cargo":       {"test adds ... ok", "+test subtracts ... FAILED"},
		"colours":     {"  \x1b[32m✓\x1b[0m adds", "", "+  ✕ subtracts"},
		"look-alikes": {"+PASSWORD is not set", "+\tok := f()", "+Error: Cannot find module 'node:sqlite'"},
	} {
		var output, want string
		for _, line := range lines {
			text, kept := strings.CutPrefix(line, "+")
			output += text + "\r\n"
			if kept {
				want += text + "\n"
			}
		}
		if got := Trim(output); got != want {
			t.Errorf("%s: got\n%swant\n%s", name, got, want)
		}
	}
}

func TestAProgressBarLeavesItsLastState(t *testing.T) {
	if got := Trim(strings.Repeat("fetching\r", 1000) + "error: no space"); got != "error: no space\n" {
		t.Errorf("got %q", got)
	}
}

func heap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAHundredMegabytesAreTrimmedToTheStartTheCauseAndTheEndInBoundedMemory(t *testing.T) {
	const megabyte = 1 << 20
	line := strings.Repeat("noise ", 42) + "end\n"
	lines := []byte(strings.Repeat(line, megabyte/len(line)))
	endless := []byte(strings.Repeat("x", megabyte))
	d := trimmer{show: func(string) {}}
	before := heap()
	write := func(piece []byte, times int) {
		for range times {
			if _, err := d.Write(piece); err != nil {
				t.Fatal(err)
			}
		}
	}
	write([]byte("the start\n"), 1)
	write(lines, 25)
	write([]byte("panic: the cause\n"), 1)
	write(endless, 50)
	write(lines, 25)
	write([]byte("the end"), 1)
	if grown := heap() - before; grown > megabyte {
		t.Errorf("it holds %d bytes", grown)
	}
	runtime.KeepAlive([][]byte{lines, endless})
	got := d.String()
	if !strings.HasPrefix(got, "the start\n") || !strings.Contains(got, "lines left out]\npanic: the cause\n") || !strings.HasSuffix(got, "the end\n") || len(got) > 7000 {
		t.Errorf("got %d bytes:\n%s", len(got), got)
	}
}
