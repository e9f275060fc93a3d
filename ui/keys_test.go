package ui

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"ralph/config"
	"ralph/loop/event"
	"ralph/ui/look"

	tea "github.com/charmbracelet/bubbletea"
)

func allCockpitKeys(t testingT) keyTable { return newDriver(t).supervise(View{}).keys }

func allDraftKeys(t testingT) keyTable {
	return newDraftScene(newDriver(t).theme, nil, sampleDraft(), newCompletion()).keys
}

func codeSpans(words []string) string {
	return textIf(len(words) > 0, "`"+strings.ReplaceAll(strings.Join(words, "` `"), "|", `\|`)+"`")
}

func manualPage(table keyTable) (page string) {
	for _, g := range table {
		page += fmt.Sprintf("\n## %s\n\n| key | what it does | action |\n|---|---|---|\n", g.name)
		for _, b := range g.bindings {
			page += fmt.Sprintf("| %s | %s | %s |\n", codeSpans(b.keyCaps()), b.help, codeSpans(strings.Fields(b.actions)))
		}
	}
	return page
}

func TestTheManualListsEveryKey(t *testing.T) {
	const path, marker = "../docs/keys.md", "<!-- Written by: go test ./ui -update -->\n"
	data, err := os.ReadFile(path)
	assertNoError(t, err)
	page := strings.ReplaceAll(string(data), "\r\n", "\n")
	prose, _, _ := strings.Cut(page, marker)
	want := prose + marker + manualPage(allCockpitKeys(t)) + manualPage(allDraftKeys(t))
	if flag.Lookup("update").Value.String() == "true" { // the golden package owns the flag
		assertNoError(t, os.WriteFile(path, []byte(want), 0o644))
	} else if page != want {
		t.Error("docs/keys.md is stale: run go test ./ui -update")
	}
}

func keysBoundTwice(table keyTable) (keys []string) {
	bound := map[string]bool{}
	for _, g := range table {
		for _, b := range g.bindings {
			for _, key := range b.keys {
				if bound[key.name] {
					keys = append(keys, key.name)
				}
				bound[key.name] = true
			}
		}
	}
	return keys
}

func TestNoKeyHasTwoMeanings(t *testing.T) {
	assertEqual(t, keysBoundTwice(allCockpitKeys(t)), nil)
	assertEqual(t, keysBoundTwice(allDraftKeys(t)), nil)
}

func TestEveryActionOfTheSettingsHasABinding(t *testing.T) {
	bound := map[string]bool{}
	for _, g := range append(allCockpitKeys(t), allDraftKeys(t)...) {
		for _, b := range g.bindings {
			for action := range strings.FieldsSeq(b.actions) {
				bound[action] = true
			}
		}
	}
	assertEqual(t, slices.Sorted(maps.Keys(bound)), slices.Sorted(slices.Values(config.Actions())))
}

func TestAReboundKeyWorksAndTheFooterAndHelpFollow(t *testing.T) {
	d := newDriver(t)
	d.showPausedRun(View{keymap: config.Keymap{"approve": {"ctrl+y"}, "previousTab": {"H"}}})
	d.keys("a", "H")
	d.sent()
	assertEqual(t, d.front().(*cockpit).browser.selection.tab, tabChecks)
	d.sees("ctrl+y approve")
	d.keys("?")
	d.sees("ctrl+y  Approve a task")
	d.keys("esc", "ctrl+y")
	d.sent(event.Approve{})
	d.mouse(tea.MouseButtonLeft, "ctrl+y approve")
	d.sent(event.Approve{})
}

func TestEveryThemeOfTheSettingsHasAPalette(t *testing.T) {
	for _, name := range config.Themes {
		if look.HasPalette(name) == (name == config.Defaults().Theme) {
			t.Errorf("HasPalette(%q) is %v", name, look.HasPalette(name))
		}
	}
}
