package check

import (
	"ralph/loop/event"
	"ralph/loop/testreport"
)

// mostRead is the longest output that is read for the names of tests. That is slow, about a second for this much.
const mostRead = 4 << 20

// testOutput keeps a check's output, to be read only if the check fails.
type testOutput struct {
	kept    []byte
	tooLong bool
}

func (o *testOutput) Write(p []byte) (int, error) {
	o.tooLong = o.tooLong || len(o.kept)+len(p) > mostRead
	if !o.tooLong {
		o.kept = append(o.kept, p...)
	}
	return len(p), nil
}

// report names no test unless it can name all that failed, since a part of the list could not be compared with another.
func (o *testOutput) report() event.TestReport {
	if o.tooLong {
		return event.TestReport{}
	}
	read := testreport.Read(string(o.kept))
	if read.Incomplete {
		return event.TestReport{}
	}
	return event.TestReport{FailedTests: read.Failed, DoesNotBuild: read.DoesNotCompile}
}
