package shooter

import (
	"errors"

	"sallyport/protocol"
)

// A WeaponID is a weapon's place in the table, from 1.
type WeaponID uint8

// The weapons, in the order of the gun race's ladder.
const (
	Pistol WeaponID = 1 + iota
	MachineGun
	Shotgun
	DoubleShotgun
	PlasmaRifle
	RocketLauncher
	Saw
)

// maxWeapons is as many as a snapshot's three bits can tell apart.
const maxWeapons = 7

// Ammo is a kind of round.
type Ammo uint8

// The kinds of round.
const (
	Bullets Ammo = iota
	Shells
	Charges
	Rockets
	ammoKinds
)

// A Weapon is a row of the weapons table.
type Weapon struct {
	Name     string
	Ammo     Ammo
	Cost     uint8 // rounds a shot; 0 for endless
	Cooldown uint8 // ticks from one shot to the next
	Damage   uint8 // for each pellet or projectile
	Pellets  uint8
	Spread   Angle
	Range    Length
	Speed    Length // of its projectile, a tick; 0 for a shot that arrives at once
	Splash   Length // the radius of its projectile's burst
}

const (
	degree       = Angle(1 << 16 / 360)
	cellsASecond = Cell / protocol.TickRate
)

// weapons has the figures of all weapons. Each weapon is the best somewhere, and a player has 100 health.
var weapons = []Weapon{
	// Never empty and dead straight: four to the body or two to the head.
	{Name: "pistol", Cooldown: 20, Damage: 25, Pellets: 1, Range: 48 * Cell},
	// Forgiving at middle range, and too loose to beat the pistol across a square.
	{
		Name: "machine gun", Ammo: Bullets, Cost: 1, Cooldown: 6, Damage: 13, Pellets: 1,
		Spread: 5 * degree / 2, Range: 48 * Cell,
	},
	// Two good shots within four cells.
	{Name: "shotgun", Ammo: Shells, Cost: 1, Cooldown: 42, Damage: 9, Pellets: 8, Spread: 4 * degree, Range: 16 * Cell},
	// One shot at arm's length, and a long wait after a miss.
	{
		Name: "double-barrelled shotgun", Ammo: Shells, Cost: 2, Cooldown: 72, Damage: 8, Pellets: 16,
		Spread: 9 * degree, Range: 10 * Cell,
	},
	// The fastest kill at range, for whoever can lead a target.
	{
		Name: "plasma rifle", Ammo: Charges, Cost: 1, Cooldown: 8, Damage: 22, Pellets: 1,
		Range: 32 * Cell, Speed: 20 * cellsASecond,
	},
	// A direct hit kills. It is slow enough to dodge, so it is aimed at feet and walls.
	{
		Name: "rocket launcher", Ammo: Rockets, Cost: 1, Cooldown: 54, Damage: 100, Pellets: 1,
		Range: 48 * Cell, Speed: 12 * cellsASecond, Splash: 2 * Cell,
	},
	// Kills in a third of a second, if it gets there.
	{Name: "saw", Cooldown: 5, Damage: 20, Pellets: 1, Range: Cell * 5 / 4},
}

// checkCost refuses a table that would make ticks costly, as a forged replay's may: a table in which a weapon fires
// more than a pellet in three ticks, or can have more than maxProjectiles in the air.
func checkCost(table []Weapon) error {
	for _, w := range table {
		if int(w.Cooldown) < 3*max(int(w.Pellets), 1) ||
			w.Speed > 0 && protocol.MaxSeats*(int(w.Range/w.Speed)/int(w.Cooldown)+2) > maxProjectiles {
			return errors.New("a weapon fires more than any in a real match")
		}
	}
	return nil
}

// pellet returns where pellet i of a shot goes, given the command that fired it and the count of shots with it.
// The pattern is a sunflower's, which covers the cone evenly with no random numbers for a client to guess.
func (w *Weapon) pellet(c Command, shots uint8, i int) Command {
	const goldenAngle = 25033
	k := int32(shots)*int32(w.Pellets) + int32(i)
	around, out := Angle(k*goldenAngle), int32(w.Spread)*(k*5%8)/7
	c.Yaw += Angle(out * around.cos() / one)
	c.Pitch += Pitch(out * around.sin() / (2 * one)) // half as tall as wide, so that few go over a head
	return c
}
