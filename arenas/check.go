package arenas

func (a *Arena) checkBorder(g Grid) error {
	for i, cell := range a.Cells {
		p := Point{i % a.Width, i / a.Width}
		onBorder := p.X == 0 || p.Y == 0 || p.X == a.Width-1 || p.Y == a.Height-1
		if onBorder && !cell.Solid() {
			return g.Errorf(p, "hole in the border: every cell at the edge must be a wall")
		}
	}
	return nil
}

func (a *Arena) checkSpawns(g Grid) error {
	if need := max(a.Players, minPlayers); len(a.Spawns) < need {
		return g[0].errorf("too few spawns: %d players need one %q each, and the grid has %d",
			need, spawnMark, len(a.Spawns))
	}
	return nil
}

// checkReach refuses every spawn and pickup outside the main area, which is the area with the most spawns.
func (a *Arena) checkReach(g Grid) error {
	areaOf := map[Point]Point{} // an area is identified by its first spawn
	spawnsIn := map[Point]int{}
	main := a.Spawns[0]
	for _, spawn := range a.Spawns {
		a.flood(areaOf, spawn)
		area := areaOf[spawn]
		spawnsIn[area]++
		if spawnsIn[area] > spawnsIn[main] {
			main = area
		}
	}
	for _, spawn := range a.Spawns {
		if areaOf[spawn] != main {
			return g.Errorf(spawn, "unreachable spawn: no way leads here from the one at %s", g.Where(main))
		}
	}
	for _, pickup := range a.Pickups {
		if areaOf[pickup.Point] != main {
			return g.Errorf(pickup.Point, "unreachable pickup: no way leads here from the spawns")
		}
	}
	return nil
}

// flood puts every cell that can be walked to from start, and has no area yet, into the area of start.
func (a *Arena) flood(areaOf map[Point]Point, start Point) {
	for queue := []Point{start}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		if _, seen := areaOf[p]; !seen && !a.At(p.X, p.Y).Solid() {
			areaOf[p] = start
			next := p.neighbours()
			queue = append(queue, next[:]...)
		}
	}
}
