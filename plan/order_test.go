package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func ids(tasks []Task) []string {
	var list []string
	for _, task := range tasks {
		list = append(list, task.ID)
	}
	return list
}

func TestATaskKeepsItsNumberWhenItsDependencyWasDoneEarly(t *testing.T) {
	src := put(t, t.TempDir(), "prd.json", `[
		{"id": "A", "priority": 1, "passes": false, "dependsOn": ["C"]},
		{"id": "B", "priority": 2, "passes": false},
		{"id": "C", "priority": 3, "passes": true}]`)
	for _, next := range []string{"A", "B"} {
		p := load(t, src)
		equal(t, ids(p.Tasks), []string{"B", "C", "A"})
		equal(t, p.RunOrder()[0].ID, next)
		check(t, Mark(src, next, true))
	}
	equal(t, ids(load(t, src).Tasks), []string{"B", "C", "A"})
}

func TestAnIDThatSeveralListsHaveMeansTheTaskInTheSameList(t *testing.T) {
	p := load(t, put(t, t.TempDir(), "tasks.json", `{
		"first": {"tasks": [{"id": 1, "status": "done"}]},
		"second": {"tasks": [{"id": 1, "priority": "low"}, {"id": 2, "priority": "high", "dependencies": [1]}]}}`))
	equal(t, ids(p.RunOrder()), []string{"1-2", "2"})
}

// modelStory is a story of a random plan, which the test schedules by itself.
type modelStory struct {
	priority int
	needs    []int
	done     bool
}

func drawStories(t *rapid.T) []modelStory {
	stories := make([]modelStory, rapid.IntRange(1, 6).Draw(t, "stories"))
	var placed []int
	// A story needs only those before it in a random order, so there is no cycle.
	for _, i := range rapid.Permutation([]int{0, 1, 2, 3, 4, 5}[:len(stories)]).Draw(t, "order") {
		stories[i].priority = rapid.IntRange(0, 3).Draw(t, "priority")
		stories[i].done = rapid.Bool().Draw(t, "done")
		for _, earlier := range placed {
			if rapid.Bool().Draw(t, "needs") {
				stories[i].needs = append(stories[i].needs, earlier)
			}
		}
		placed = append(placed, i)
	}
	return stories
}

func storiesJSON(stories []modelStory) string {
	var items []string
	for i, story := range stories {
		needs := strings.ReplaceAll(fmt.Sprint(story.needs), " ", ",")
		items = append(items, fmt.Sprintf(`{"id": %d, "priority": %d, "passes": %t, "dependsOn": %s}`, i, story.priority, story.done, needs))
	}
	return "[" + strings.Join(items, ",") + "]"
}

// nextStory is the first of the best priority that waits for no open story, or -1.
func nextStory(stories []modelStory) int {
	next := -1
	for i, story := range stories {
		waits := slices.ContainsFunc(story.needs, func(needed int) bool { return !stories[needed].done })
		if !story.done && !waits && (next < 0 || story.priority < stories[next].priority) {
			next = i
		}
	}
	return next
}

func TestNumbersHoldStillWhileTasksRunInTheRightOrder(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		stories := drawStories(t)
		src := put(t, scratch(t), "prd.json", storiesJSON(stories))
		first := load(t, src)
		toRun := ids(first.RunOrder())
		for next := nextStory(stories); next >= 0; next = nextStory(stories) {
			equal(t, toRun[0], fmt.Sprint(next))
			check(t, Mark(src, toRun[0], true))
			stories[next].done = true
			toRun = toRun[1:]

			p := load(t, src)
			equal(t, ids(p.Tasks), ids(first.Tasks))
			equal(t, ids(p.RunOrder()), toRun)
		}
		equal(t, toRun, nil)
	})
}
