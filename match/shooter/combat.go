package shooter

import (
	"sallyport/match"
	"sallyport/protocol"
)

// shoot fires the weapon of a player, whose state at the shot was p. Pellets meet the targets where the shooter saw
// them.
func (g *game) shoot(seat protocol.Seat, p *Predicted, rewind match.Rewind, ago protocol.Tick) {
	weapon, look := g.setup.Weapon(p.Weapon), Command{Yaw: g.players[seat].yaw, Pitch: g.players[seat].pitch}
	g.hintAtShot(seat, p.Place)
	if weapon.Speed > 0 {
		line := g.setup.aim(p, look, 0)
		g.exposeLaunch(seat, weapon, &line, ago)
		g.launch(seat, p.Weapon, line)
		return
	}
	targets := g.history.seen(g.time, rewind)
	for other := range targets {
		// Whoever has died since, even if they are back, is not the target that was aimed at.
		if now := &g.players[other]; !now.alive() || now.life != targets[other].Life {
			targets[other].Present = false
		}
	}
	spareTeammates(g.teamScores != nil, seat, &targets)
	shot := Event{Kind: EventShot, Seat: seat, Weapon: p.Weapon, Pellets: int(weapon.Pellets)}
	var attacks [protocol.MaxSeats]attack // the pellets that hit a victim add up to a single attack
	for i := range shot.Pellets {
		line := g.setup.aim(p, look, i)
		hit := g.setup.trace(&line, 0, weapon.Range, &targets, seat)
		shot.Impacts[i] = hit.Impact
		if hit.Struck == StruckPlayer {
			attacks[hit.Victim].add(weapon, hit.Head)
			g.expose(seat, hit.Victim, ago)
		}
	}
	g.emit(&shot)
	for victim, b := range attacks {
		b.attacker, b.victim, b.weapon = seat, protocol.Seat(victim), p.Weapon
		g.hurt(b)
	}
}

type attack struct {
	attacker, victim protocol.Seat
	weapon           WeaponID
	damage           int
	head             bool
}

func (b *attack) add(weapon *Weapon, head bool) {
	damage := int(weapon.Damage)
	if head {
		damage *= headShotFactor
	}
	b.damage, b.head = b.damage+damage, b.head || head
}

func (g *game) hurt(b attack) {
	victim := &g.players[b.victim]
	if b.damage == 0 || !victim.alive() || victim.shieldTicks > 0 || g.teammates(b.attacker, b.victim) {
		return
	}
	damage := min(b.damage, victim.health)
	victim.health -= damage
	g.emit(&Event{Kind: EventHurt, Victim: b.victim, Seat: b.attacker, Damage: uint8(damage), Head: b.head})
	if victim.health > 0 {
		return
	}
	victim.RespawnIn, victim.VX, victim.VY = respawnTicks, 0, 0
	victim.score.Deaths++
	g.score(b)
	g.emit(&Event{Kind: EventKill, Victim: b.victim, Seat: b.attacker, Weapon: b.weapon, Head: b.head})
	g.out.Report(killLine, b.attacker, b.victim, g.setup.Weapon(b.weapon).Name)
}
