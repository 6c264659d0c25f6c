package client

import "iter"

// historySize is over two seconds of commands, which is longer than any round trip worth playing over.
const historySize = 128

// A History keeps something for each of the player's latest commands, so that a game can predict with them again after
// a snapshot. The zero value is empty.
type History[T any] struct {
	entries [historySize]T
	newest  uint32
}

// Add keeps the entry of the next command.
func (h *History[T]) Add(number uint32, entry T) { h.newest, *h.At(number) = number, entry }

// Newest returns the number of the last command.
func (h *History[T]) Newest() uint32 { return h.newest }

// Has reports whether the entry of a command is still kept.
func (h *History[T]) Has(number uint32) bool { return h.newest-number < historySize }

// At returns the entry of a command that is still kept.
func (h *History[T]) At(number uint32) *T { return &h.entries[number%historySize] }

// After returns the kept entries of the commands after a command, oldest first.
func (h *History[T]) After(number uint32) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for n := max(number, max(h.newest, historySize)-historySize) + 1; n <= h.newest; n++ {
			if !yield(h.At(n)) {
				return
			}
		}
	}
}
