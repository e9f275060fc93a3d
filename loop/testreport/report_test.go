package testreport_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"ralph/loop/testreport"
)

type report = testreport.Report

func failed(names ...string) report { return report{Failed: names, Ran: true} }

func broken(names ...string) report { return report{DoesNotCompile: true, Broken: names} }

// recorded says what each file in testdata reports. Those are real outputs, without stack frames and with other folders in their paths.
var recorded = map[string]report{
	"go":              failed("example.com/m/a > TestPanics", "example.com/m/a > TestTable/two_words"),
	"go-timeout":      failed("example.com/m/c > TestHangs"),
	"go-broken":       broken("example.com/m/b"),
	"go-empty":        {NoTests: true},
	"node-tap":        failed("alone", "sum > big > carries"),
	"node-spec":       failed("alone", "sum > big > carries"),
	"node-broken":     {DoesNotCompile: true, Broken: []string{"broken.test.js"}, Ran: true},
	"tape":            failed("carries"),
	"jest":            failed("sum.test.js > alone", "sum.test.js > sum > big > carries"),
	"jest-broken":     broken("broken.test.js"),
	"vitest":          failed("v.test.mjs > alone", "v.test.mjs > sum > big > carries"),
	"vitest-broken":   broken("vb.test.mjs"),
	"mocha":           failed("alone", "sum > big > carries"),
	"mocha-broken":    broken(),
	"ava":             failed("carries"),
	"bun":             failed("alone", "sum > big > carries"),
	"pytest":          failed("test_p.py > test_p[a - b]", "test_sum.py > SumTest > test_carries", "test_sum.py > SumTest > test_raises", "test_sum.py > SumTest > test_table"),
	"pytest-broken":   {DoesNotCompile: true, Broken: []string{"test_broken.py"}, Ran: true},
	"pytest-empty":    {NoTests: true},
	"unittest":        failed("test_sum.SumTest > test_carries", "test_sum.SumTest > test_raises", "test_sum.SumTest > test_table"),
	"unittest-broken": {DoesNotCompile: true, Broken: []string{"test_broken"}, Ran: true},
	"cargo":           failed("src/lib.rs - f", "tests > carries"),
	"cargo-broken":    broken("sum"),
	"maven":           failed("demo.SumTest > carries", "demo.SumTest > raises"),
	"maven-broken":    broken(),
	"gradle":          failed("SumTest > carries", "SumTest > raises"),
	"gradle-broken":   broken(":compileTestJava"),
	"rspec":           failed("spec/sum_spec.rb > Sum carries"),
	"rspec-broken":    broken("spec/b_spec.rb"),
	"minitest":        failed("SumTest > test_carries", "SumTest > test_raises"),
	"minitest-broken": broken(),
	"phpunit":         failed("SumTest > testCarries", "SumTest > testRaises"),
	"exunit":          failed("SumTest > carries"),
	"exunit-broken":   broken("test/b_test.exs"),
	"ctest":           failed("carries"),
}

func recording(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRealOutputIsRead(t *testing.T) {
	for name, want := range recorded {
		if diff := cmp.Diff(want, testreport.Read(recording(t, name))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// These outputs are not recordings: they are written after the runners' formats.
func TestOtherFormsAreRead(t *testing.T) {
	for output, want := range map[string]report{
		"  Failed Demo.SumTests.Carries(a: 1.5) [< 1 ms]\n  Error Message:\nFailed!  - Failed:     1, Passed:     1": failed("Demo.SumTests > Carries(a: 1.5)"),
		"/p/Sum.cs(3,9): error CS0103: The name 'Missing' does not exist [/p/p.csproj]":                              broken(),
		"[ERROR] demo.SumTest.carries -- Time elapsed: 0.01 s <<< FAILURE!":                                          {Failed: []string{"demo.SumTest > carries"}},
		"FAIL: test_a (test_sum.SumTest)\nRan 1 test in 0.1s\nFAILED (failures=1)":                                   failed("test_sum.SumTest > test_a"),
		"Ran 2 tests in 0.1s\n\nOK (skipped=2)":                                                                      {NoTests: true},
		"--- SKIP: TestA (0.00s)\nPASS\nok  \tm\t0.1s":                                                               {NoTests: true},
		"?   \tm/a\t[no test files]\nok  \tm/b\t(cached)":                                                            {Ran: true},
		"exit status 3\nFAIL\tm\t0.1s":                                                                               {Failed: []string{"m"}},
		"--- FAIL: TestA//tmp/TestA81/001 (0.00s)\nFAIL\tm\t0.1s":                                                    failed("m > TestA/…"),
		"1..3\nnot ok 1 adds\n# (in test file a.bats)\nnot ok 2 carries\nnot ok 3 later # TODO":                      {Failed: []string{"adds", "carries"}},
		"FAIL web src/a.test.ts (5.1 s)\n  ● Console\n  ● adds\nPASS b.test.ts\n  ● Console":                         {Failed: []string{"src/a.test.ts > adds"}},
		"@demo/a:test:  FAIL  a.test.ts > adds\npackages/b test:  FAIL  b.test.ts > adds":                            {Failed: []string{"a.test.ts > adds", "b.test.ts > adds"}},
		"  1) Skipped:\nSumTest#test_later [sum_test.rb:4]:\n1 runs, 0 assertions, 0 failures":                       {Ran: true},
		"src/a.js\n  1:1  error  'x' is not defined  no-undef\n\n✖ 1 problem (1 error, 0 warnings)":                  {},
	} {
		if diff := cmp.Diff(want, testreport.Read(output)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", output, diff)
		}
	}
}

func TestColoursLineEndsAndPiecesDoNotMatter(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "15"); err != nil {
			t.Fatal(err)
		}
	}
	names := slices.Sorted(maps.Keys(recorded))
	rapid.Check(t, func(rt *rapid.T) {
		name := rapid.SampledFrom(names).Draw(rt, "recording")
		var output strings.Builder
		for line := range strings.SplitSeq(recording(t, name), "\n") {
			if !strings.Contains(line, "\x1b") {
				letters := []rune(line)
				at := rapid.IntRange(0, len(letters)).Draw(rt, "where the colour starts")
				line = string(letters[:at]) + "\x1b[1;31m" + string(letters[at:]) + "\x1b[0m"
			}
			output.WriteString(line + rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(rt, "line end"))
		}
		var reader testreport.Reader
		for piece := range slices.Chunk([]byte(output.String()), rapid.IntRange(1, 300).Draw(rt, "size of a piece")) {
			if n, err := reader.Write(piece); n != len(piece) || err != nil {
				rt.Fatalf("Write gave %d, %v", n, err)
			}
		}
		if diff := cmp.Diff(recorded[name], reader.Report()); diff != "" {
			rt.Fatal(diff)
		}
	})
}

func TestOneRunnersOutputDoesNotHideAnothers(t *testing.T) {
	var output strings.Builder
	var want []string
	for _, name := range slices.Sorted(maps.Keys(recorded)) {
		output.WriteString(recording(t, name))
		want = append(want, recorded[name].Failed...)
	}
	slices.Sort(want)
	if diff := cmp.Diff(slices.Compact(want), testreport.Read(output.String()).Failed); diff != "" {
		t.Error(diff)
	}
}

func TestALongStreamIsReadInBoundedMemory(t *testing.T) {
	var reader testreport.Reader
	endlessLine := []byte(strings.Repeat("x", 1<<20))
	for range 64 {
		_, _ = reader.Write(endlessLine)
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	if memory.HeapAlloc > 32<<20 {
		t.Errorf("%d MB are in use", memory.HeapAlloc>>20)
	}
	for i := range 6000 {
		fmt.Fprintf(&reader, "\n(fail) test %d", i)
	}
	if got := reader.Report(); len(got.Failed) != 5000 || !got.Incomplete {
		t.Errorf("%d names are kept, and Incomplete is %t", len(got.Failed), got.Incomplete)
	}
}
