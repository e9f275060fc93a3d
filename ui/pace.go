package ui

import (
	"reflect"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// pacer has a frame sent as soon as it is drawn, and lets a still screen sleep. Bubble Tea
// sends frames on a steady tick, which delays a key by up to 17 ms and wakes a paused run
// sixty times a second. It has no setting for that, so the pacer turns its ticker.
type pacer struct {
	program *tea.Program
	drawn   chan struct{}
}

// ticker is the renderer's, once the program runs. With a Bubble Tea that is built otherwise it is nil, and the tick stays steady.
func (p *pacer) ticker() *time.Ticker {
	v := reflect.ValueOf(p.program)
	for _, name := range []string{"renderer", "ticker"} {
		for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
			v = v.Elem()
		}
		if v.Kind() != reflect.Struct {
			return nil
		}
		v = v.FieldByName(name)
	}
	if !v.IsValid() || v.Type() != reflect.TypeFor[*time.Ticker]() {
		return nil
	}
	return (*time.Ticker)(v.UnsafePointer())
}

// drew says that there is a new frame. It never blocks.
func (p *pacer) drew() {
	select {
	case p.drawn <- struct{}{}:
	default:
	}
}

// pace slows the ticker by steps and never stops it, so a frame that misses one tick gets the next.
func (p *pacer) pace(ticker *time.Ticker, closed <-chan struct{}) {
	var doze <-chan time.Time
	for period := time.Second; ticker != nil; {
		select {
		case <-p.drawn:
			period = time.Millisecond
			ticker.Reset(period)
			time.Sleep(period * 3 / 2) // a flood of frames must not put the tick off again and again
		case <-doze:
		case <-closed:
			return
		}
		period *= 4
		if ticker.Reset(period); period < time.Second {
			doze = time.After(period * 3 / 2)
		}
	}
}
