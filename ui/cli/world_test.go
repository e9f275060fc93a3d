package cli_test

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"ralph/loop/agent"
	"ralph/loop/agent/agenttest"
	"ralph/loop/looptest"
	"ralph/ui/cli"
	"ralph/ui/cli/clitest"
)

func TestMain(m *testing.M) { looptest.Main(m) }

// world is a user whose commands run in the test's own process, with a scripted agent.
type world struct {
	*clitest.User
	// stdin is piped into each command, or with isTyped comes from a keyboard.
	stdin   string
	isTyped bool
	// knowsItsModels has the agent refuse a model that it does not list.
	knowsItsModels bool
}

// newWorld commits the files on main. The test runs beside others.
func newWorld(t *testing.T, committed looptest.Files) *world {
	t.Helper()
	t.Parallel()
	return makeWorld(t, committed)
}

func makeWorld(t *testing.T, committed looptest.Files) *world {
	t.Helper()
	w := &world{User: &clitest.User{World: looptest.NewWorld(t, committed, nil)}}
	w.Run = func(args ...string) clitest.Result { return w.runOn(w.host(), args...) }
	return w
}

// newLoneWorld is for a test that changes the environment, and so cannot run beside others. It has a home of its own.
func newLoneWorld(t *testing.T, committed looptest.Files) *world {
	t.Helper()
	w := makeWorld(t, committed)
	home := w.Path("../home")
	_, err := looptest.Environment(home, "")
	w.Must(err)
	w.setenv("HOME="+home, "USERPROFILE="+home)
	return w
}

func (w *world) setenv(entries ...string) {
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		w.Setenv(name, value)
	}
}

func (w *world) host() cli.Host {
	return cli.Host{
		Streams:    cli.Streams{In: strings.NewReader(w.stdin), InIsTerminal: w.isTyped},
		Dir:        w.Dir,
		ProcessTag: "RALPH_PROCESS_TAG=" + rand.Text(),
		Spawn:      w.spawn,
		StartAgent: func(context.Context, string) (agent.Agent, string, error) {
			scripted := &agenttest.Agent{Script: w.Answer, Account: w.Account}
			if w.knowsItsModels {
				return scripted, "1.2.3", nil
			}
			return anyModelAgent{scripted}, "1.2.3", nil
		},
	}
}

// spawn stands a goroutine in for a second process. The test ends only once that has.
func (w *world) spawn(_, _ string, args ...string) (*cli.Process, error) {
	input, toInput, inErr := os.Pipe()
	fromOutput, output, outErr := os.Pipe()
	host := w.host()
	host.Streams = cli.Streams{In: input, Out: output, Err: io.Discard}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer output.Close()
		cli.Main(w.Context(), args, host)
	}()
	wait := func() { <-ended }
	w.Cleanup(wait)
	return &cli.Process{In: toInput, Out: fromOutput, Wait: wait}, errors.Join(inErr, outErr)
}

// anyModelAgent takes any model's name, as Copilot does with a provider of the user's own.
type anyModelAgent struct{ agent.Agent }

func (anyModelAgent) Ready(context.Context, agent.Needs) error { return nil }

func (w *world) runOn(host cli.Host, args ...string) clitest.Result {
	ctx, cancel := context.WithTimeout(w.Context(), clitest.Patience)
	defer cancel()
	var out, errOut clitest.Buffer
	host.Streams.Out = &out
	host.Streams.Err = &errOut
	code := cli.Main(ctx, args, host)
	return clitest.Result{Args: args, Code: code, Out: out.String(), Err: errOut.String()}
}
