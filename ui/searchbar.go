package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
)

// searchBar takes the footer's place while a search is typed.
type searchBar struct {
	theme   *look.Theme
	target  searchTarget
	refuse  func(reason string)
	openKey string
	field   *textLine // nil while the bar is closed
}

// searchTarget is what the search bar needs of the panes.
type searchTarget interface {
	// prepareSearch returns the name of what will be searched.
	prepareSearch() string
	search(query string) (found bool)
	isSearching() bool
	nextMatch(by int) (query string, found bool)
}

func (s *searchBar) isOpen() bool { return s.field != nil }

func (s *searchBar) open() {
	name := s.target.prepareSearch()
	s.field = newTextLine(s.theme, "Search "+name)
}

func (s *searchBar) close() { s.field = nil }

func (s *searchBar) press(key tea.KeyMsg) {
	switch key.String() {
	case "esc":
		s.close()
	case "enter":
		query := s.field.text()
		s.close()
		found := s.target.search(query)
		s.report(query, found)
	default:
		s.field.press(key)
	}
}

func (s *searchBar) whyNoMatch() string {
	return textIf(!s.target.isSearching(), "Nothing is being searched for; "+s.openKey+" starts.")
}

func (s *searchBar) nextMatch(key string) {
	query, found := s.target.nextMatch(direction(key, "N"))
	s.report(query, found)
}

func (s *searchBar) report(query string, found bool) {
	if !found && query != "" {
		s.refuse("No match for “" + query + "”.")
	}
}

func (s *searchBar) draw(width int) string { return " " + s.field.draw(width-2) + " " }
