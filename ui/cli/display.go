package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/pflag"

	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/ui"
)

// outputFlags are the flags of any command that may open the screen.
type outputFlags struct{ plain, json, yes bool }

func (o *outputFlags) add(fs *pflag.FlagSet) {
	o.addWithoutYes(fs)
	fs.BoolVarP(&o.yes, "yes", "y", false, "answer confirmations with yes")
}

func (o *outputFlags) addWithoutYes(fs *pflag.FlagSet) {
	fs.BoolVar(&o.plain, "plain", false, "print lines instead of opening the screen")
	fs.BoolVar(&o.json, "json", false, "print JSON instead of opening the screen")
}

// display is where a command shows its work: on the screen, in lines, or as JSON.
type display struct {
	streams Streams
	flags   outputFlags
	printer printer
	// screen is nil unless the screen is open.
	screen *ui.Screen
	// heldLines are printed once the screen has closed.
	heldLines []string
	// spent is what sessions outside a run, such as the planner's, have used.
	spent event.Tokens
}

func newDisplay(streams Streams, flags outputFlags, verbose bool) *display {
	d := &display{streams: streams, flags: flags, printer: newLinePrinter(streams, verbose)}
	if flags.json {
		d.printer = jsonPrinter{streams.Out}
	}
	return d
}

func (d *display) usesScreen() bool { return !d.flags.plain && !d.flags.json && d.streams.HasScreen }

// messages is where words for people go, which is never among JSON.
func (d *display) messages() io.Writer {
	if d.flags.json {
		return d.streams.Err
	}
	return d.streams.Out
}

// show does the work, with the screen open if there is one.
func (d *display) show(ctx context.Context, options ui.Options, work func(context.Context) error) error {
	if !d.usesScreen() {
		return work(ctx)
	}
	options.Out = d.streams.Out
	if d.streams.InIsTerminal {
		options.In = d.streams.In
	}
	err := ui.Show(ctx, options, func(ctx context.Context, screen *ui.Screen) error {
		d.screen = screen
		return work(ctx)
	})
	for _, line := range d.heldLines {
		fmt.Fprintln(d.messages(), line)
	}
	return err
}

// tell says something that is to stay in the terminal.
func (d *display) tell(text string) {
	if d.screen != nil {
		d.heldLines = append(d.heldLines, event.Printable(text))
		return
	}
	fmt.Fprintln(d.messages(), event.Printable(text))
}

// busy says on the screen what the user is waiting for.
func (d *display) busy(text string) {
	if d.screen != nil {
		d.screen.Busy(text)
	}
}

// emit shows an event that belongs to no run.
func (d *display) emit(body event.Body) {
	if used, isUsage := body.(event.Used); isUsage {
		d.spent.Add(used.Tokens)
	}
	e := event.Event{Time: time.Now(), Body: body}
	if d.screen != nil {
		d.screen.Emit(e)
		return
	}
	_ = d.printer.print(&event.State{}, e) // The result is a file, so the work goes on even if nobody reads this.
}

// announce says what the user is waiting for, wherever they look.
func (d *display) announce(text string) {
	d.busy(text)
	d.emit(event.Notice{Text: text})
}

// printEvents prints a run's events until they end. onUnread is called for each that nobody reads.
func (d *display) printEvents(state event.State, events <-chan []event.Event, onUnread func()) {
	for batch := range events {
		for _, e := range batch {
			state.Apply(e)
			if err := d.printer.print(&state, e); err != nil {
				onUnread()
			}
		}
	}
}

// reportFinished says so if the error is that a plan has nothing left to run, which is no fault. It returns any other error.
func (d *display) reportFinished(err error) error {
	finished, ok := errors.AsType[*loop.Finished](err)
	if !ok {
		return err
	}
	fmt.Fprintln(d.messages(), "Nothing to do:", phrase.Sentence(event.Printable(finished.Message)))
	return nil
}
