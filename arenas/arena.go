// Package arenas reads and checks the text files that describe where a match is played, and holds the built-in arenas.
package arenas

import (
	"fmt"
	"slices"
)

// Limits of an arena. The wire protocol relies on them.
const (
	MaxSide    = 64 // cells in a row or a column
	MaxPickups = 64 // a snapshot has one bit for each
	maxName    = 24 // bytes
	maxPlayers = 8  // the seats of a room
)

// An Arena is a grid. X counts columns from the left, Y rows from the top.
// It is never changed once read, so any number of matches can share it.
type Arena struct {
	Name    string
	Game    string // which game it is for
	Theme   string // which look the clients paint it in
	Players int    // the most players that it is meant for

	Width, Height int
	Cells         []Cell // row by row
	Spawns        []Point
	Pickups       []Pickup
	// Own is what the game's Format has read in place of spawns and pickups. Its text is a summary, such as "3
	// bumpers".
	Own fmt.Stringer `json:"-"`

	Source string // the text it was read from
}

// For returns the arenas among all that are for a game.
func For(game string, all []*Arena) []*Arena {
	return slices.DeleteFunc(slices.Clone(all), func(a *Arena) bool { return a.Game != game })
}

// BlankName is the name of the arena that Blank returns.
const BlankName = "default"

// On returns what follows a game's name to say where it is played: " on bazaar", or nothing for the Blank arena.
func On(name string) string {
	if name == BlankName {
		return ""
	}
	return " on " + name
}

// Blank returns the arena of a game that has none: a square of floor within a wall, with a spawn for each seat.
func Blank(game string) *Arena {
	const side = 16
	a := &Arena{Name: BlankName, Game: game, Theme: themes[0], Players: maxPlayers, Width: side, Height: side}
	for i := range side * side {
		cell := Floor
		if x, y := i%side, i/side; min(x, y) == 0 || max(x, y) == side-1 {
			cell = Wall
		}
		a.Cells = append(a.Cells, cell)
	}
	a.Spawns = []Point{{2, 2}, {13, 13}, {13, 2}, {2, 13}, {8, 2}, {7, 13}, {2, 7}, {13, 8}}
	return a
}

// At returns the cell in column x of row y. Everything outside the grid is wall.
func (a *Arena) At(x, y int) Cell {
	if x < 0 || y < 0 || x >= a.Width || y >= a.Height {
		return Wall
	}
	return a.Cells[y*a.Width+x]
}

// A Cell is a floor or a wall. All floors play the same, and so do all walls: they differ only in looks.
type Cell uint8

// The cells. Each theme paints them in its own way.
const (
	Floor  Cell = iota
	Paving      // paths and squares
	Inlay       // a floor that draws the eye
	Lamp        // a floor with a light over it
)

// The cells that stop players and shots.
const (
	Wall     Cell = 0x80 + iota
	Facade        // a second material, to tell one quarter from another
	Cover         // crates, stalls, hedges
	Pillar        // stands alone
	Landmark      // tall, and seen from afar
)

// Solid reports whether c stops players and shots.
func (c Cell) Solid() bool { return c >= Wall }

// A Point names a cell.
type Point struct{ X, Y int }

// A Pickup is a place where an item lies.
type Pickup struct {
	Point
	Item Item
}

// An Item is something to pick up.
type Item uint8

// Medkits and rounds.
const (
	SmallMedkit Item = iota
	LargeMedkit
	Bullets
	Shells
	Charges
	Rockets
)

// The weapons of the usual legend. The low three bits are the weapon's number. The pistol is no item, since everybody
// starts with it.
const (
	MachineGun Item = 0x12 + iota
	Shotgun
	DoubleShotgun
	PlasmaRifle
	RocketLauncher
	Saw
)
