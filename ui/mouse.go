package ui

import (
	"image"
	"slices"

	tea "github.com/charmbracelet/bubbletea"
)

const linesPerWheelStep = 3

// mouseZone is a part of a frame that answers the mouse. Either function may be nil.
type mouseZone struct {
	area  image.Rectangle
	click func(row int) tea.Cmd // rows count from the zone's own top
	wheel func(by int)          // 1 is down, and -1 is up
}

// mouseZones are the zones of a frame. A later one lies over an earlier one.
type mouseZones []mouseZone

func (zones *mouseZones) add(zone mouseZone) { *zones = append(*zones, zone) }

// handle gives a press to the topmost zone under the pointer that has a use for it.
func (zones *mouseZones) handle(msg tea.MouseMsg) tea.Cmd {
	if msg.Action != tea.MouseActionPress {
		return nil
	}
	by := wheelDirection(msg.Button)
	for _, zone := range slices.Backward(*zones) {
		if !image.Pt(msg.X, msg.Y).In(zone.area) {
			continue
		}
		if by != 0 && zone.wheel != nil {
			zone.wheel(by)
			return nil
		}
		if msg.Button == tea.MouseButtonLeft && zone.click != nil {
			return zone.click(msg.Y - zone.area.Min.Y)
		}
	}
	return nil
}

func wheelDirection(button tea.MouseButton) int {
	switch button {
	case tea.MouseButtonWheelUp:
		return -1
	case tea.MouseButtonWheelDown:
		return 1
	default:
		return 0
	}
}
