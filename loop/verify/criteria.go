package verify

import (
	"slices"
	"strings"
	"unicode"

	"ralph/loop/event"
)

// unanswered are those of a task's criteria that none of the reviewer's answers is about. One answer serves one criterion.
func unanswered(criteria []string, answers []event.Judgement) []event.Judgement {
	open := slices.Clone(criteria)
	// An answer that quotes its criterion must not lose it to one that only resembles it, so the closest pairs go first.
	for _, enough := range []float64{1, 0.75, 0.5} {
		answers = slices.DeleteFunc(slices.Clone(answers), func(answer event.Judgement) bool {
			i := slices.IndexFunc(open, func(criterion string) bool { return likeness(criterion, answer.Criterion) >= enough })
			if i >= 0 {
				open = slices.Delete(open, i, i+1)
			}
			return i >= 0
		})
	}
	var left []event.Judgement
	for _, criterion := range open {
		left = append(left, event.Judgement{Criterion: criterion, Result: event.NotJudged})
	}
	return left
}

// likeness is the share of their words that two texts have in common, from 0 to 1.
func likeness(a, b string) float64 {
	first := wordsOf(a)
	second := wordsOf(b)
	shared := 0
	for _, word := range first {
		if slices.Contains(second, word) {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(first)+len(second), 1))
}

func wordsOf(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slices.Sort(words)
	return slices.Compact(words)
}
