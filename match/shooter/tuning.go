package shooter

import "sallyport/protocol"

// Tuning is how players move and what shape they are. Clients take it from the server.
type Tuning struct {
	Speed  Length // a tick, at a run
	glide  uint8  // how much of the gap between the velocity and the wanted velocity survives a tick, in 1/256
	Radius Length

	Eye, neck, Crown Length // heights
	headRadius       Length
	MaxPitch         Pitch
	drawTicks        uint8 // from changing weapons to the first shot
}

var tuning = Tuning{
	Speed:  Cell * 9 / 2 / protocol.TickRate, // across the largest arena in eight seconds
	glide:  200,                              // full speed in a sixth of a second: some weight, but no ice
	Radius: Cell / 4,                         // leaves half a doorway to spare

	// The eye is below the neck, so a level shot hits the body and a head shot has to be aimed.
	Eye: Cell * 52 / 100, neck: Cell * 62 / 100, Crown: Cell * 80 / 100,
	headRadius: Cell * 14 / 100,
	MaxPitch:   5461, // 30 degrees; a raycaster's picture shears at a steeper pitch
	drawTicks:  12,   // long enough that changing weapons is no faster than waiting for the cooldown
}

// The rules of life and death.
const (
	fullHealth        = 100
	headShotFactor    = 2
	respawnTicks      = 3 * protocol.TickRate
	earlyRespawnTicks = 1 * protocol.TickRate // with a click
	returnTicks       = 1 * protocol.TickRate // before a returning player can fire, so that rejoining is no ambush
	shieldTicks       = 3 * protocol.TickRate / 2
)
