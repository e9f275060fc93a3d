package plan

import (
	"slices"
	"strings"
)

var (
	statusColumns = slices.Concat(statusLabels, keys{"done", "completed", "complete", "progress"})
	idColumns     = slices.Concat(idKeys, keys{"no", "nr", "num", "number", "ref", "编号", "序号"})
	titleColumns  = slices.Concat(keys{"title", "taskname", "tasktitle", "name"}, taskWords, keys{"taskdescription", "summary", "description", "feature", "item", "action", "step", "work", "deliverable", "标题", "名称", "描述"})
)

// taskTable is the header of a Markdown table that has a column of states.
type taskTable struct {
	// names are the headers as written, and keys are those folded.
	names []string
	keys  keys
	// These are columns. id is -1 if there is none.
	id, title, status int
	// namesTasks says that a header calls the rows tasks, and not features or items.
	namesTasks bool
	// isSummary says that no header is one for titles, as in "Phase | Status".
	isSummary bool
}

// taskRow is a row of a task table.
type taskRow struct {
	table     *taskTable
	cells     []cell
	id, title string
	// status covers the whole cell if that holds no known status.
	status statusMark
}

// cell is the text between two bars, and its offset in the line.
type cell struct {
	text string
	from int
}

func (r taskRow) isOpen() bool { return r.status.state == todo || r.status.state == started }

// text returns the cell of the first column that has one of the names, or "".
func (r taskRow) text(names keys) string {
	column := r.table.column(names)
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column].text
}

// column returns the column with the best of the names, or -1.
func (t *taskTable) column(names keys) int {
	for _, name := range names {
		if column := slices.Index(t.keys, name); column >= 0 {
			return column
		}
	}
	return -1
}

// taskRows returns the rows that may be tasks.
func (md *markdown) taskRows() []taskRow {
	return slices.DeleteFunc(slices.Clone(md.statusRows()), func(row taskRow) bool { return row.table.isSummary })
}

// findStatusRows returns the rows of every table in the file that has a status column.
func (md *markdown) findStatusRows() []taskRow {
	var rows []taskRow
	var table *taskTable
	for i := range md.lines {
		l := &md.lines[i]
		switch {
		case l.literal || l.isHeading() || !strings.Contains(l.text, "|"):
			table = nil
		case i > 0 && strings.Trim(l.text, "|-: \t") == "" && strings.Contains(l.text, "-"):
			table = readTableHeader(md.lines[i-1].text)
		case table != nil:
			if row, isTask := table.readRow(l.text, i); isTask {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// readTableHeader returns nil for a table without a status column.
func readTableHeader(text string) *taskTable {
	t := &taskTable{}
	for _, header := range splitCells(text) {
		key := fold(header.text)
		if header.text == "#" {
			key = "id"
		} else if glyph, _ := readGlyph(header.text); key == "" && glyph != unmarked {
			key = "done"
		}
		t.names = append(t.names, header.text)
		t.keys = append(t.keys, key)
	}
	t.status = t.column(statusColumns)
	t.id = t.column(idColumns)
	t.title = t.column(titleColumns)
	taskColumn := t.column(taskWords)
	// In "Task | Title" the first column has the ids.
	if t.id < 0 && taskColumn != t.title {
		t.id = taskColumn
	}
	if t.status < 0 {
		return nil
	}
	t.isSummary = t.title < 0
	t.title = max(t.title, 0)
	t.namesTasks = taskColumn >= 0 || t.id >= 0 && t.keys[t.title] == "title"
	return t
}

// readRow is false of a row that has no title, or only a title, which heads the rows after it.
func (t *taskTable) readRow(text string, lineIndex int) (taskRow, bool) {
	cells := splitCells(text)
	// An empty cell at the end of a row may be left out.
	if t.status == len(cells) && strings.HasSuffix(text, "|") {
		cells = append(cells, cell{from: len(text)})
	}
	if max(t.id, t.title, t.status) >= len(cells) {
		return taskRow{}, false
	}
	row := taskRow{table: t, cells: cells, title: plainTitle(cells[t.title].text)}
	if t.id >= 0 {
		row.id = strings.Trim(plainTitle(linkText(cells[t.id].text)), "`#-– ")
	}
	status := cells[t.status]
	isSubheading := status.text == "" && row.id == "" && strings.HasPrefix(cells[t.title].text, "**")
	row.status = readStatusCell(status)
	row.status.line = lineIndex
	return row, row.title != "" && !isSubheading
}

// linkText is the text of a link, or the whole of anything else.
func linkText(text string) string {
	label, _, isLink := strings.Cut(text, "](")
	if isLink {
		return strings.TrimPrefix(label, "[")
	}
	return text
}

func readStatusCell(c cell) statusMark {
	bare := strings.TrimLeft(c.text, "*_`")
	if said, size := readStatus(bare); size > 0 {
		from := c.from + len(c.text) - len(bare)
		return statusMark{from: from, to: from + size, state: said}
	}
	mark := statusMark{from: c.from, to: c.from + len(c.text)}
	switch c.text {
	case "", "-", "–", "—":
		mark.state = todo
	case "x", "X":
		mark.state = finished
	}
	return mark
}

// splitCells parts a row at the bars that are neither escaped nor inside code.
func splitCells(text string) []cell {
	cells := make([]cell, 0, strings.Count(text, "|")+1)
	start := len(text) - len(strings.TrimPrefix(strings.TrimLeft(text, blanks), "|"))
	inCode := false
	for i := start; i <= len(text); i++ {
		switch {
		case i == len(text) && i == start:
		case i == len(text) || text[i] == '|' && !inCode && (i == 0 || text[i-1] != '\\'):
			padded := text[start:i]
			content := strings.Trim(padded, blanks)
			// An empty cell is written after its first space.
			from := start + min(1, len(padded)-len(strings.TrimLeft(padded, " ")))
			if content != "" {
				from = start + strings.Index(padded, content)
			}
			cells = append(cells, cell{text: content, from: from})
			start = i + 1
		case text[i] == '`':
			inCode = !inCode && strings.Contains(text[i+1:], "`")
		}
	}
	return cells
}
