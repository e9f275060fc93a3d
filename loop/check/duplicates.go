package check

import (
	"slices"
	"strings"
)

// repeats reports whether all that the check does is done by the others, whenever it would run.
func (c Check) repeats(others []Check) bool {
	var done []step
	for _, other := range others {
		if len(other.Paths) == 0 || len(c.Paths) > 0 && Matches(other.Paths, c.Dir+"/") {
			done = append(done, withInner(other.steps)...)
		}
	}
	return allDoneBy(c.steps, done)
}

// chatter are the programs that check nothing.
var chatter = []string{"echo", "printf", "mkdir", "set"}

// allDoneBy is false of steps that are all chatter, since nothing is known of what they stand for.
func allDoneBy(steps, done []step) bool {
	steps = slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return slices.Contains(chatter, s.words[0]) })
	for _, each := range steps {
		isDone := slices.ContainsFunc(done, func(other step) bool { return other.standsInFor(each) })
		// A step that may fail has been given arguments, or runs only at times, so its recipe does not tell what it does.
		tellsAll := !slices.ContainsFunc(each.inner, func(s step) bool { return s.mayFail })
		if !isDone && (!tellsAll || !allDoneBy(each.inner, done)) {
			return false
		}
	}
	return len(steps) > 0
}

// standsInFor reports whether the step fails whenever the other would. In doubt it does not: a check that runs twice
// costs time, and one that is wrongly left out lets a fault through.
func (s step) standsInFor(other step) bool {
	if s.mayFail {
		return false
	}
	this, that := s.meaning(), other.meaning()
	if this.dir != that.dir || this.tool != that.tool || !isSubset(that.options, this.options) {
		return false
	}
	suite, isSuite := suites[this.tool]
	if !isSuite {
		return slices.Equal(this.targets, that.targets) && isSubset(this.options, slices.Concat(that.options, s.variables))
	}
	for _, option := range this.options {
		flag, _, _ := strings.Cut(option, "=")
		if slices.Contains(suite.narrowing, flag) && !slices.Contains(that.options, option) {
			return false
		}
	}
	if slices.Contains(this.targets, "./...") || slices.Equal(this.targets, that.targets) {
		return true
	}
	return suite.isWhole(this.targets) && suite.isWhole(that.targets)
}

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(each string) bool { return !slices.Contains(all, each) })
}

// suite is a tool whose flags Ralph knows well enough to say that "go test -race ./..." does all that "go test ./..." does.
type suite struct {
	// narrowing are the flags with which it does less.
	narrowing []string
	// whole are the targets that stand for all there is, as naming none does.
	whole []string
	// needsTarget says that it tests nothing unless one of those is named.
	needsTarget bool
}

func (s suite) isWhole(targets []string) bool {
	// A build tool is often told to clean first.
	targets = slices.DeleteFunc(slices.Clone(targets), func(target string) bool { return target == "clean" })
	return isSubset(targets, s.whole) && (len(targets) > 0 || !s.needsTarget)
}

var suites = map[string]suite{
	"go test":      {narrowing: strings.Fields("-run -skip -short -c -list -bench -fuzz")},
	"go vet":       {narrowing: strings.Fields("-vettool")},
	"cargo test":   {narrowing: strings.Fields("-p --package --lib --bin --bins --doc --test --no-run --exclude --manifest-path --ignored --skip")},
	"pytest":       {narrowing: strings.Fields("-k -m --co --collect-only --lf --ignore --deselect"), whole: strings.Fields(". test tests")},
	"ruff check":   {narrowing: strings.Fields("--select --exit-zero"), whole: strings.Fields(".")},
	"mypy":         {whole: strings.Fields(". src")},
	"dotnet test":  {narrowing: strings.Fields("--filter")},
	"mvn":          {narrowing: strings.Fields("-pl -f -Dtest -DskipTests -Dmaven.test.skip"), whole: strings.Fields("test package verify"), needsTarget: true},
	"gradle":       {narrowing: strings.Fields("-x -p --tests"), whole: strings.Fields("test check build"), needsTarget: true},
	"mix test":     {narrowing: strings.Fields("--only --exclude --stale --failed")},
	"swift test":   {narrowing: strings.Fields("--filter --skip")},
	"dart test":    {narrowing: strings.Fields("-n -N -t -x --name --tags --exclude-tags")},
	"flutter test": {narrowing: strings.Fields("-t -x --name --tags --exclude-tags")},
	"deno test":    {narrowing: strings.Fields("--filter --no-run")},
	"rspec":        {narrowing: strings.Fields("-e -t --example --tag"), whole: strings.Fields("spec")},
	"phpunit":      {narrowing: strings.Fields("--filter --group --exclude-group --testsuite"), whole: strings.Fields("tests")},
}

// cosmeticFlags change how a tool reports or starts, and not what it finds. None takes a value.
var cosmeticFlags = strings.Fields("-q -v -s -B -A --quiet --verbose --silent --nologo " +
	"--no-build --batch-mode --no-fix --allow-all --no-print-directory --if-present --parallel --stream")

// meaning is a step without the differences of spelling.
type meaning struct {
	dir, tool        string
	options, targets []string
}

func (s step) meaning() meaning {
	m := meaning{dir: s.dir, tool: s.words[0], options: slices.Clone(s.variables)}
	arguments := s.words[1:]
	if len(arguments) > 0 {
		if _, isSuite := suites[m.tool+" "+arguments[0]]; isSuite {
			m.tool += " " + arguments[0]
			m.readArguments(arguments[1:])
			return m
		}
	}
	if runner, isRunner := runners[m.tool]; isRunner && len(s.inner) > 0 {
		call := runner.parse(s.dir, arguments)
		m.dir = call.dir
		m.targets = slices.Concat(call.names, call.members, call.arguments)
		return m
	}
	m.readArguments(arguments)
	return m
}

// readArguments takes a word after a flag for its value, unless it looks like a path or is the usual target.
func (m *meaning) readArguments(words []string) {
	afterFlag := false
	for _, word := range words {
		word = strings.TrimSuffix(word, "/")
		isFlag := strings.HasPrefix(word, "-")
		isCosmetic := slices.Contains(cosmeticFlags, word)
		switch {
		case isCosmetic:
		case isFlag:
			m.options = append(m.options, word)
		case afterFlag && !strings.ContainsAny(word, "/.$") && !slices.Contains(suites[m.tool].whole, word):
			m.options[len(m.options)-1] += "=" + word
		default:
			m.targets = append(m.targets, word)
		}
		afterFlag = isFlag && !isCosmetic && !strings.Contains(word, "=")
	}
}
