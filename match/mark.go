package match

import "sallyport/protocol"

// A Mark is something on a picture of the game from above, for a screen that does not know the game's rules.
type Mark struct {
	Kind   MarkKind
	Seat   protocol.Seat // whose it is, if anybody's
	X, Y   int           // in 1/256 cell of the ground
	Facing uint16        // of a player, in 1/65536 turn from X toward Y
}

// A MarkKind says how to draw a Mark.
type MarkKind uint8

// The kinds of Mark. A later kind is drawn over an earlier kind.
const (
	MarkItem MarkKind = iota
	MarkObstacle
	MarkBody // a further part of a player who is larger than a cell
	MarkFallen
	MarkMissile
	MarkToken // a player who faces no way
	MarkPlayer
)
