package plan

import (
	"fmt"
	"slices"
	"strings"
)

// table is a Markdown file whose tasks are the rows of tables with a status column.
type table struct {
	parsedPlan
	md *markdown
	// rows has the row of each entry.
	rows []taskRow
}

// hasTaskTable is false if no row has a known status, since the column is then about something else.
func (md *markdown) hasTaskTable() bool {
	return slices.ContainsFunc(md.taskRows(), func(row taskRow) bool {
		return row.status.state != unmarked && row.status.to > row.status.from || row.table.namesTasks
	})
}

func readTable(in input, md *markdown) (document, error) {
	all := md.taskRows()
	rows := preferNamedTasks(all)
	if len(rows) == 0 {
		return nil, fmt.Errorf(`%s %w: it needs a table with the columns "Task" and "Status", or leave out --format`, in.name(), ErrNoPlan)
	}
	if err := checkTaskCount(in.name(), len(rows)); err != nil {
		return nil, err
	}
	t := &table{md: md, rows: rows}
	t.Format = Table
	t.entries = make([]entry, len(rows))
	spans := make([]span, len(rows))
	for i, row := range rows {
		t.entries[i] = rowEntry(row)
		spans[i] = span{row.status.line, row.status.line + 1}
		if row.status.state == unmarked {
			t.doubtStatus(in.placeOf(row.status.line), row.title, t.md.markText(row.status))
		}
	}
	if err := t.addSurroundingText(in, md, spans); err != nil {
		return nil, err
	}
	isLeftOut := func(row taskRow) bool { return row.isOpen() && row.table.namesTasks != rows[0].table.namesTasks }
	if i := slices.IndexFunc(all, isLeftOut); i >= 0 {
		first := all[i]
		t.doubt(`%s: a second table has open rows that are not run (the first %q): head its titles "Task" to run them.`, in.placeOf(first.status.line), first.title)
	}
	t.doubtMarkdown(in, md)
	return t, nil
}

// preferNamedTasks leaves out the tables of features or items, if others say that they list tasks.
func preferNamedTasks(rows []taskRow) []taskRow {
	named := slices.DeleteFunc(slices.Clone(rows), func(row taskRow) bool { return !row.table.namesTasks })
	if len(named) == 0 {
		return rows
	}
	return named
}

func rowEntry(row taskRow) entry {
	e := entry{Task: Task{ID: oneLine(row.id, titleBudget), Title: row.title}, idMayRepeat: true}
	e.priority = readPriority(row.text(priorityKeys))
	e.setState(row.status.state)
	if !e.Done && strings.HasPrefix(row.cells[row.table.title].text, "~~") {
		e.setState(dropped)
	}
	if criteria := row.text(criteriaKeys); criteria != "" {
		e.Criteria = []string{criteria}
	}
	if dependencies := row.text(dependencyKeys); fold(dependencies) != "" {
		e.mentions = []string{dependencies}
	}
	var body bodyWriter
	for column, c := range row.cells {
		if column != row.table.status && column < len(row.table.names) && c.text != "" {
			body.writeLine(row.table.names[column] + ": " + c.text)
		}
	}
	e.Body = body.String()
	return e
}

// changeToMark rewrites the row's status, in the words of the other rows.
func (t *table) changeToMark(index int, done bool) markChange {
	words := vocabulary{}
	for _, row := range t.rows {
		words.learn(row.status.state, t.md.markText(row.status))
	}
	status := t.rows[index].status
	edits := t.md.respellMark(status, words, done)
	// An empty cell may have had one space for both sides.
	if after := t.md.lines[status.line].text[status.to:]; len(edits) > 0 && status.from == status.to && strings.HasPrefix(after, "|") {
		edits[0].text += " "
	}
	return markChange{
		edits:  edits,
		place:  fmt.Sprintf(":%d", status.line+1),
		advice: `write "todo" or "done" in its status column`,
	}
}
