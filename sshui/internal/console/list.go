package console

import (
	"slices"

	"sallyport/lobby"
	"sallyport/sshui/internal/draw"
)

// A list is a screen's items, with a cursor.
type list[T any] struct {
	items  []T
	chosen int
}

// current returns the item under the cursor. The list must not be empty.
func (l *list[T]) current() T { return l.items[l.chosen] }

func (l *list[T]) move(by int) { l.chosen = clampIndex(l.chosen+by, len(l.items)) }

// seek puts the cursor on the first item that is wanted. If there is none, the cursor stays in its row.
func (l *list[T]) seek(wanted func(T) bool) {
	if i := slices.IndexFunc(l.items, wanted); i >= 0 {
		l.chosen = i
	}
	l.move(0)
}

// replace takes new items, and keeps the cursor on its item so that the next key does not hit another item.
func (l *list[T]) replace(items []T, same func(a, b T) bool) {
	before := *l
	l.items = items
	l.seek(func(item T) bool { return len(before.items) > 0 && same(item, before.current()) })
}

// inView returns the part of the list that a listPanel of this height shows, so that only this part is put into words.
func (l *list[T]) inView(height int) *list[T] {
	items := draw.Scroll(l.items, l.chosen, max(height-draw.FrameHeight-1, 1))
	return &list[T]{items, clampIndex(l.chosen, len(items))}
}

// rows returns the cells of each item, with the cursor before the first cell.
func (l *list[T]) rows(cells func(T) []string) [][]string {
	rows := mapped(l.items, cells)
	for i, row := range rows {
		row[0] = withCursor(row[0], i == l.chosen)
	}
	return rows
}

// listPanel frames a table, scrolled so that the chosen row is in view. Without rows it shows the text in empty.
func listPanel(title, note, empty string, columns []draw.Column, rows [][]string, chosen, width, height int) []string {
	innerWidth, innerHeight := width-draw.FrameWidth, height-draw.FrameHeight
	lines := draw.Table(columns, draw.Scroll(rows, chosen, innerHeight-1), innerWidth)
	if len(rows) == 0 {
		lines = draw.Middle([]string{draw.Quiet(empty)}, innerWidth, innerHeight)
	}
	return draw.Panel(title, note, lines, width, height)
}

// A listScreen shows a list that the lobby keeps, such as the bans.
type listScreen[T comparable] struct {
	*console
	list[T]
	name        string
	load        func(lobby.Actor) ([]T, error)
	panel       func(l *list[T], width, height int) []string
	itemActions func(chosen T) []action
	listActions []action // these work on an empty list too
}

func (s *listScreen[T]) title() string { return s.name }

func (s *listScreen[T]) refresh() bool {
	before := s.items
	items, _ := s.load(s.actor) // a visitor who loses the right loses the screen below, and this screen with it
	s.replace(items, func(a, b T) bool { return a == b })
	return !slices.Equal(before, items)
}

func (s *listScreen[T]) actions() []action {
	if len(s.items) == 0 {
		return s.listActions
	}
	return slices.Concat(s.itemActions(s.current()), s.listActions, s.moveActions("choose", s.move))
}

func (s *listScreen[T]) view(width, height int) []string { return s.panel(&s.list, width, height) }
