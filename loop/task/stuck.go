package task

import (
	"fmt"
	"regexp"
)

// An attempt ends early after so many iterations in a row that change nothing, or that fail alike.
const (
	idleIterations = 2
	sameFailures   = 3
)

// stuckDetector notices an attempt that is getting nowhere.
type stuckDetector struct {
	idle        int
	alike       int
	lastFailure string
	wasInRut    bool
}

// varyingFigures are the addresses and times that differ between two runs of the same failing check.
var varyingFigures = regexp.MustCompile(`0x[0-9a-f]+|[\d.]+ ?(ms|µs|s)\b`)

// whyStuck takes in an iteration's outcome, and returns why the attempt should end, or "".
func (d *stuckDetector) whyStuck(result outcome) string {
	d.idle++
	if result.changedFiles || result.kind == stoppedByUser {
		d.idle = 0
	}
	text := varyingFigures.ReplaceAllString(result.text, "")
	d.alike++
	if result.kind != refuted || text != d.lastFailure {
		d.alike = 1
	}
	d.lastFailure = text
	// Work that came before a rut is worth one fresh context, since the next attempt would start without it.
	staysInRut := result.kind == inRut && (d.wasInRut || !result.changedFiles)
	d.wasInRut = result.kind == inRut
	switch {
	case result.kind == gaveUp, staysInRut:
		return result.text
	case d.alike >= sameFailures:
		return fmt.Sprintf("it failed the same way %d times", d.alike)
	case d.idle >= idleIterations:
		return fmt.Sprintf("%d iterations changed nothing", d.idle)
	}
	return ""
}
