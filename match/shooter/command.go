package shooter

import (
	"errors"

	"sallyport/protocol"
)

// A Command is what a player does in one tick.
type Command struct {
	Forward, Strafe int8 // -1, 0 or 1
	Yaw             Angle
	Pitch           Pitch
	Buttons         Buttons
	Weapon          WeaponID // to change to, or 0
}

// Buttons is a set of buttons.
type Buttons uint8

// The buttons. Press is apart from Trigger so that a click shorter than a tick fires, and a held trigger does not
// respawn.
const (
	Trigger Buttons = 1 << iota // held
	Press                       // pressed since the last command
)

// Pack returns c as it is sent.
func (c Command) Pack() protocol.Command {
	return protocol.Command{
		byte(c.Forward), byte(c.Strafe), byte(c.Yaw), byte(c.Yaw >> 8), byte(c.Pitch), byte(c.Pitch >> 8),
		byte(c.Buttons), byte(c.Weapon),
	}
}

func unpack(b protocol.Command) Command {
	return Command{
		Forward: int8(b[0]), Strafe: int8(b[1]), Yaw: Angle(b[2]) | Angle(b[3])<<8, Pitch: Pitch(b[4]) | Pitch(b[5])<<8,
		Buttons: Buttons(b[6]), Weapon: WeaponID(b[7]),
	}
}

var (
	errKey    = errors.New("a key's value is not -1, 0 or 1")
	errButton = errors.New("a button is unknown")
	errWeapon = errors.New("a weapon is unknown")
)

// commands implements match.CommandChecker and match.CommandMerger.
type commands struct{}

func (commands) Check(packed protocol.Command) error {
	switch c := unpack(packed); {
	case min(c.Forward, c.Strafe) < -1 || max(c.Forward, c.Strafe) > 1:
		return errKey
	case c.Buttons&^(Trigger|Press) != 0:
		return errButton
	case c.Weapon > maxWeapons:
		return errWeapon
	}
	return nil
}

func (commands) Repeat(packed protocol.Command) protocol.Command {
	c := unpack(packed)
	c.Buttons &^= Press
	c.Weapon = 0
	return c.Pack()
}

func (commands) Merge(dropped, later protocol.Command) protocol.Command {
	old, c := unpack(dropped), unpack(later)
	// A trigger that was held and let go within the dropped commands counts as a press too.
	if old.Buttons&Press != 0 || old.Buttons&^c.Buttons&Trigger != 0 {
		c.Buttons |= Press
	}
	if c.Weapon == 0 {
		c.Weapon = old.Weapon
	}
	return c.Pack()
}
