package testreport

import "regexp"

// format says how to read one runner. Each pattern is matched against single lines, and may be left out.
type format struct {
	// failed matches a line that names a failed test, in the groups "suite" and "test".
	failed []*regexp.Regexp
	// between is what the runner itself puts between the parts of a name.
	between string
	// If opens is set, failed counts only from such a line up to one that matches closes.
	// The group "suite" in opens goes before the names.
	opens, closes *regexp.Regexp
	// broken matches a failure to compile or load, and may name what failed in the group "suite".
	broken []*regexp.Regexp
	// ran matches a summary that counts a test which passed or failed, and noTests one that may count none.
	ran, noTests []*regexp.Regexp
	// nested makes a parser for a runner that spreads a name over several lines.
	nested func() parser
}

// formats has a row for each runner. To add one, put its real output in testdata as well.
var formats = map[string]format{
	"go test": {
		nested:  func() parser { return &goParser{} },
		broken:  patterns(`^FAIL\s+(?P<suite>\S+) \[(build|setup) failed\]$`, `^go: updates to go\.mod needed`),
		noTests: patterns(`^(ok|\?) \s*\S+\s.*\[no test`),
	},
	"TAP": {
		nested:  func() parser { return &tapParser{} },
		ran:     patterns(`^# (pass|fail) +[1-9]`, `^# \{ total: \d+, (pass|fail): [1-9]`),
		noTests: patterns(`^# pass +0$`, `^1\.\.0\b`),
	},
	"node --test": {
		nested:  func() parser { return &nodeParser{} },
		broken:  []*regexp.Regexp{nodeLoadError},
		ran:     patterns(`^ℹ (pass|fail) [1-9]`),
		noTests: patterns(`^ℹ pass 0$`),
	},
	"tsc": {
		broken: patterns(`^(?P<suite>\S+)(\(\d+,\d+\):|:\d+:\d+ -) error TS\d+: `),
	},
	"jest": {
		opens:   regexp.MustCompile(`^ ?FAIL +(\S+ )??(\./)?(?P<suite>\S+\.[cm]?[jt]sx?)( \(.*\))?$`),
		closes:  regexp.MustCompile(`^ ?PASS |^Test Suites: `),
		failed:  patterns(`^  ● Console$`, `^  ● (?P<test>.+)$`),
		between: " › ",
		broken:  patterns(`^  ● Test suite failed to run$`),
		ran:     patterns(`^Tests: .*\b[1-9]\d* (passed|failed)`),
		noTests: patterns(`^Tests: .*\d+ total$`, `^No tests found`),
	},
	"vitest": {
		failed:  patterns(`^ FAIL  (?P<test>\S.* > .+)$`),
		broken:  patterns(`^ FAIL  .*\[ (?P<suite>.+) \]$`),
		ran:     patterns(`^ +Tests  .*\b[1-9]\d* (passed|failed)`),
		noTests: patterns(`^ +Tests  (no tests|\d+ (skipped|todo))`, `^No test files found`),
	},
	"mocha": {
		nested:  func() parser { return &mochaParser{} },
		broken:  patterns(`^ ?Exception during run: `),
		ran:     patterns(`^  [1-9]\d* (passing \(|failing$)`),
		noTests: patterns(`^  0 passing \(`, `^Error: No test files found`),
	},
	"ava": {
		failed:  patterns(`^  ✘ \[fail\]: (?P<test>.+?)( (Error thrown in test|Rejected promise returned by test))?$`),
		between: " › ",
		broken:  patterns(`^  Uncaught exception in (?P<suite>\S+)$`),
		ran:     patterns(`^  [1-9]\d* tests? (passed|failed)$`),
		noTests: patterns(`^  \d+ tests? skipped$`, `^  ✘ (No tests found|Couldn.t find any files to test)`),
	},
	"bun": {
		failed:  patterns(`^\(fail\) (?P<test>.+?)( \[[\d.]+m?s\])?$`),
		broken:  patterns(`^# Unhandled error between tests$`),
		ran:     patterns(`^ +[1-9]\d* (pass|fail)$`),
		noTests: patterns(`^ +0 pass$`),
	},
	"pytest": {
		failed:  patterns(`^(FAILED|ERROR|SUBFAIL(ED)?(\[.*?\])? ?(\(.*?\))?) (?P<test>[^:]+\.\w+::[^\s\[]+(\[.*?\])?)( - .*)?$`),
		between: "::",
		broken:  patterns(`^_+ ERROR collecting (?P<suite>.+?) _+$`, `^ImportError while loading conftest `),
		ran:     patterns(`^(=+ )?(\d+ [a-z ]+, )*[1-9]\d* (passed|failed|errors?)(, \d+ [a-z ]+)* in [\d.]+ ?s`),
		noTests: patterns(`^(=+ )?(no tests ran|\d+ (skipped|deselected|xfailed|warning).*) in [\d.]+ ?s`),
	},
	"unittest": {
		nested: func() parser { return &unittestParser{} },
		broken: patterns(`^ERROR: (?P<suite>\S+) \(unittest\.loader\._FailedTest`),
	},
	"cargo test": {
		// A test in the documentation is named by its line, which moves.
		failed: patterns(
			`^test (?P<test>.+?)( \(line \d+\))?( - should panic| - compile( fail)?)? \.\.\. FAILED$`,
			`^(?P<test>\S.*?)( \(line \d+\))? --- FAILED$`,
			`^---- (?P<test>.+?)( \(line \d+\))? stdout ----$`),
		opens:   regexp.MustCompile(`^running \d+ tests?$`),
		closes:  regexp.MustCompile(`^successes:$|^test result: `),
		between: "::",
		broken:  patterns("^error: could not compile `(?P<suite>[^`]+)`"),
		ran:     patterns(`^test result: (FAILED\.|ok\. [1-9])`),
		noTests: patterns(`^test result: ok\. 0 passed`),
	},
	"Maven Surefire": {
		failed: patterns(
			`^(\[ERROR\] )?(?P<test>\w+(\[.*\])?)\((?P<suite>[\w.$]+)\) +Time elapsed: .*<<< (FAILURE|ERROR)!$`,
			`^\[ERROR\] ((?P<suite>[\w.$]+)\.)?(?P<test>[\w$]+([(\[{].*?)?) +(-- )?Time elapsed: .*<<< (FAILURE|ERROR)!$`),
		broken:  patterns(`^\[ERROR\] COMPILATION ERROR`),
		ran:     patterns(`^(\[\w+\] )?Tests run: [1-9]\d*, Failures: \d+, Errors: \d+, Skipped: \d+$`),
		noTests: patterns(`^\[INFO\] (No tests to run|Tests are skipped)\.$`, `^(\[\w+\] )?Tests run: 0,`),
	},
	"Gradle": {
		failed:  patterns(`^(?P<test>\w.* > .+) FAILED$`),
		broken:  patterns(`^> Task (?P<suite>\S*:compile\w+) FAILED$`),
		ran:     patterns(`^[1-9]\d* tests? completed, `, `^> Task \S*:test( UP-TO-DATE| FROM-CACHE)?$`),
		noTests: patterns(`^> Task \S*:test (NO-SOURCE|SKIPPED)$`),
	},
	"rspec": {
		failed:  patterns(`^rspec '?(\./)?(?P<suite>.+?)(:\d+|\[[\d:]+\])'? # (?P<test>.+)$`),
		broken:  patterns(`^An error occurred while loading (\./)?(?P<suite>\S+)\.( |$)`),
		ran:     patterns(`^[1-9]\d* examples?, \d+ failures?`),
		noTests: patterns(`^0 examples, `),
	},
	"minitest": {
		opens:   regexp.MustCompile(`^( +\d+\) )?(Failure|Error):$`),
		closes:  regexp.MustCompile(`^( +\d+\) )?Skipped:$|^\d+ runs, `),
		failed:  patterns(`^(?P<suite>\S.*?)#(?P<test>test_)(\d{4}_)?(?P<test>.*?)( \[.*:\d+\])?:$`),
		broken:  patterns(`^\S.*: cannot load such file -- .* \(LoadError\)$`, `^\S+\.rb:\d+:in .<(main|top \(required\))>': .*\(NameError\)$`),
		ran:     patterns(`^[1-9]\d* runs, \d+ assertions, `),
		noTests: patterns(`^0 runs, `),
	},
	"PHPUnit": {
		opens:   regexp.MustCompile(`^There (was|were) \d+ (error|failure)s?:$`),
		closes:  regexp.MustCompile(`^There (was|were) \d+ |^\d+ tests? triggered `),
		failed:  patterns(`^\d+\) (?P<suite>[\w\\]+)::(?P<test>\w+( with data set (#\d+|".*?"))?)`),
		broken:  patterns(`^(PHP )?(Parse|Fatal) error: +(syntax error|Uncaught Error: (Class|Interface|Failed opening)|Class|Interface|Trait)`),
		ran:     patterns(`^OK \([1-9]\d* tests?, `, `^Tests: [1-9]\d*, Assertions: `),
		noTests: patterns(`^No tests executed!$`),
	},
	"ExUnit": {
		failed:  patterns(`^ +\d+\) (test|doctest|property) (?P<test>.+?)( \(\d+\))? \((?P<suite>[A-Z][\w.]*)\)$`),
		broken:  patterns(`^== Compilation error in file (?P<suite>.+) ==$`),
		ran:     patterns(`^(\d+ \w+, )*[1-9]\d* (tests?|doctests?|propert(y|ies)), \d+ failures?`),
		noTests: patterns(`^There are no tests to run$`, `^0 (tests, 0 )?failures$`),
	},
	"ctest": {
		failed:  patterns(`^\t *\d+ - (?P<test>.+) \((Failed|Timeout|Not Run|[A-Z_]+|Subprocess \w+|Child aborted|Exit code .*)\)( .*)?$`),
		broken:  patterns(`^\S+\.(c|cc|cpp|cxx|h|hpp):\d+(:\d+)?: (fatal )?error: `, `^collect2: error: ld returned`),
		ran:     patterns(`^\d+% tests passed(, \d+ tests failed)? out of [1-9]`),
		noTests: patterns(`^No tests were found!!!$`),
	},
	"dotnet test": {
		failed:  patterns(`^  Failed ((?P<suite>[\w.+]+)\.)?(?P<test>.+) \[[<\d][^\]]*[sm]\]$`),
		broken:  patterns(`^\S.*: error (CS|FS|BC)\d+: `),
		ran:     patterns(`^(Passed|Failed)! +- Failed: `, `^Test Run (Successful|Failed)\.$`),
		noTests: patterns(`^No test (is available|matches)`),
	},
	// A tool that measures coverage complains only after the tests have run, whichever runner ran them.
	"coverage": {
		ran: patterns(`^ERROR: Coverage for \w+ .* does not meet `, `^Coverage failure: total of `),
	},
}

// nodeLoadError is how Node says that a module is missing, lacks an export or cannot be parsed.
// Within a test's own failure it is indented, and so not matched.
var nodeLoadError = regexp.MustCompile(`^(# )?(Error( \[\w+\])?: Cannot find (module|package) |SyntaxError( \[\w+\])?: |\w*Error \[ERR_PACKAGE_(PATH_NOT_EXPORTED|IMPORT_NOT_DEFINED)\])`)

func patterns(sources ...string) []*regexp.Regexp {
	var compiled []*regexp.Regexp
	for _, source := range sources {
		compiled = append(compiled, regexp.MustCompile(source))
	}
	return compiled
}
