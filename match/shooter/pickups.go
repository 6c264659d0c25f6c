package shooter

import (
	"sallyport/arenas"
	"sallyport/protocol"
)

// reach is how near a player must come to a pickup's middle: running through its cell anywhere is nearly enough.
const reach = Cell * 6 / 10

// How long a pickup stays away.
const (
	supplyReturn = 15 * protocol.TickRate
	weaponReturn = 20 * protocol.TickRate
	medkitReturn = 30 * protocol.TickRate // the large medkit
)

// packs is how many rounds lie in a pickup, and come with a weapon: enough for three or four kills.
var packs = [ammoKinds]uint8{Bullets: 50, Shells: 10, Charges: 40, Rockets: 4}

// maxPacks is how many packs of each kind a player can carry.
const maxPacks = 3

// A supply is what an item gives.
type supply struct {
	health  int
	weapon  WeaponID
	ammo    Ammo
	rounds  uint8
	returns protocol.Tick
}

func supplyOf(item arenas.Item) supply {
	switch {
	case item == arenas.SmallMedkit:
		return supply{health: 25, returns: supplyReturn}
	case item == arenas.LargeMedkit:
		return supply{health: fullHealth, returns: medkitReturn}
	case item >= arenas.Bullets && item <= arenas.Rockets:
		ammo := Ammo(item - arenas.Bullets)
		return supply{ammo: ammo, rounds: packs[ammo], returns: supplyReturn}
	case item >= arenas.MachineGun && item <= arenas.Saw:
		s := supply{weapon: MachineGun + WeaponID(item-arenas.MachineGun), returns: weaponReturn}
		if w := &weapons[s.weapon-1]; w.Cost > 0 {
			s.ammo, s.rounds = w.Ammo, packs[w.Ammo]
		}
		return s
	}
	return supply{}
}

// Wants reports whether a player with these arms and this health would pick item up. Nobody takes what they cannot use.
func (a *Arms) Wants(item arenas.Item, health int) bool {
	s := supplyOf(item)
	return s.health > 0 && health < fullHealth ||
		s.weapon != 0 && !a.Owned.Has(s.weapon) ||
		s.rounds > 0 && a.Rounds[s.ammo] < maxPacks*packs[s.ammo]
}

// collect brings back the pickups that are due, and gives each to the nearest player in reach who wants it.
func (g *game) collect() {
	g.gone = 0
	for i, pickup := range g.setup.Arena.Pickups {
		if g.time >= g.backAt[i] {
			if seat := g.taker(pickup); seat != protocol.NoSeat {
				s := supplyOf(pickup.Item)
				g.give(&g.players[seat], s)
				g.backAt[i] = g.time + s.returns
				g.emit(&Event{Kind: EventPickup, Seat: seat, Pickup: i})
			}
		}
		if g.time < g.backAt[i] {
			g.gone |= 1 << i
		}
	}
}

func (g *game) taker(pickup arenas.Pickup) protocol.Seat {
	taker, nearest, place := protocol.NoSeat, int64(reach)*int64(reach), Center(pickup.Point)
	for seat := range protocol.Seat(protocol.MaxSeats) {
		p := &g.players[seat]
		if distance := p.distanceSquared(place); distance < nearest && p.alive() && p.Wants(pickup.Item, p.health) {
			taker, nearest = seat, distance
		}
	}
	return taker
}

func (g *game) give(p *player, s supply) {
	p.health = min(p.health+s.health, fullHealth)
	p.Rounds[s.ammo] = min(p.Rounds[s.ammo]+s.rounds, maxPacks*packs[s.ammo])
	if s.weapon == 0 || p.Owned.Has(s.weapon) {
		return
	}
	p.Owned |= 1 << s.weapon
	// A new gun from further up the ladder goes into the hand. Nobody wants a saw there by surprise.
	if s.weapon > p.Weapon && s.weapon != Saw {
		p.draw(&g.setup, s.weapon)
	}
}
