package shooter

// Predicted is the part of a player that follows from their commands alone. The server and the clients advance it with
// the same function; the browser has a port of this file, held to it by testdata/vectors.json.
type Predicted struct {
	Body
	Arms
}

// A Body is where a player is and how fast they go.
type Body struct {
	Place
	VX, VY Length // a tick
}

// Arms is what a player carries.
type Arms struct {
	Weapon   WeaponID
	Cooldown uint8 // ticks until the next shot
	Shots    uint8 // fired so far, wrapping
	Owned    WeaponSet
	Rounds   [ammoKinds]uint8
}

// A WeaponSet has bit n for weapon n.
type WeaponSet uint8

// Has reports whether id is in the set.
func (s WeaponSet) Has(id WeaponID) bool { return s&(1<<id) != 0 }

// step applies one command, and reports whether the weapon fired.
func (p *Predicted) step(setup *Setup, c Command) (fired bool) {
	p.Body.step(setup, c)
	return p.Arms.step(setup, c)
}

func (b *Body) step(setup *Setup, c Command) {
	t := &setup.Tuning
	speed := t.Speed
	if c.Forward != 0 && c.Strafe != 0 {
		speed = speed * 181 / 256 // 1/√2, or a diagonal would be faster
	}
	forward, strafe, sin, cos := Length(c.Forward), Length(c.Strafe), Length(c.Yaw.sin()), Length(c.Yaw.cos())
	wantedVX := (forward*cos - strafe*sin) * speed / one
	wantedVY := (forward*sin + strafe*cos) * speed / one
	b.VX = wantedVX + (b.VX-wantedVX)*Length(t.glide)/256
	b.VY = wantedVY + (b.VY-wantedVY)*Length(t.glide)/256
	b.slide(setup)
}

// slide moves b by its velocity, one axis at a time, so that it slides along a wall.
func (b *Body) slide(setup *Setup) {
	b.X += b.VX
	if setup.blocked(b.Place) {
		b.X, b.VX = touchingWall(b.X, b.VX, setup.Tuning.Radius), 0
	}
	b.Y += b.VY
	if setup.blocked(b.Place) {
		b.Y, b.VY = touchingWall(b.Y, b.VY, setup.Tuning.Radius), 0
	}
}

// blocked reports whether a player at p would overlap a wall.
func (s *Setup) blocked(p Place) bool {
	r := s.Tuning.Radius
	left, right, top, bottom := (p.X - r).cell(), (p.X + r - 1).cell(), (p.Y - r).cell(), (p.Y + r - 1).cell()
	a := s.Arena
	return a.At(left, top).Solid() || a.At(right, top).Solid() || a.At(left, bottom).Solid() || a.At(right, bottom).Solid()
}

// touchingWall backs a player who has run into a wall out of it again, to just touch it.
func touchingWall(at, velocity, radius Length) Length {
	if velocity > 0 {
		return (at+radius-1)&^(Cell-1) - radius
	}
	return (at-radius)&^(Cell-1) + Cell + radius
}

// Ready reports whether a weapon is carried, with the rounds for a shot.
func (a *Arms) Ready(setup *Setup, id WeaponID) bool {
	return setup.hasWeapon(id) && a.Owned.Has(id) && a.Rounds[setup.Weapon(id).Ammo] >= setup.Weapon(id).Cost
}

func (a *Arms) draw(setup *Setup, id WeaponID) {
	if id != a.Weapon {
		a.Weapon, a.Cooldown = id, max(a.Cooldown, setup.Tuning.drawTicks)
	}
}

func (a *Arms) step(setup *Setup, c Command) (fired bool) {
	if a.Cooldown > 0 {
		a.Cooldown--
	}
	if a.Ready(setup, c.Weapon) {
		a.draw(setup, c.Weapon)
	}
	// An empty weapon is put away for the next weapon down the ladder.
	for id := a.Weapon; id > 0 && a.Cooldown == 0; id-- {
		if a.Ready(setup, id) {
			a.draw(setup, id)
			break
		}
	}
	if c.Buttons == 0 || a.Cooldown > 0 || !a.Ready(setup, a.Weapon) {
		return false
	}
	w := setup.Weapon(a.Weapon)
	a.Rounds[w.Ammo] -= w.Cost
	a.Cooldown = w.Cooldown
	a.Shots++
	return true
}
