package shooter

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/tools/spec"
)

var exampleSetup = Setup{
	Arena: &arenas.Arena{
		Theme: "garden", Width: 3, Height: 3, Cells: []arenas.Cell{128, 128, 128, 128, 1, 128, 128, 132, 128},
		Pickups: []arenas.Pickup{{Point: arenas.Point{X: 1, Y: 1}, Item: arenas.SmallMedkit}},
	},
	Tuning:  Tuning{4915, 200, 16384, 34078, 40632, 52428, 9175, 5461, 12},
	Weapons: []Weapon{{Name: "pistol", Cooldown: 20, Damage: 25, Pellets: 1, Range: 48 * Cell}},
}

func checkVector[T any](
	t *testing.T, name string, want T, encode func(*T, []byte) []byte, decode func(*T, []byte) error,
) {
	t.Helper()
	vector := spec.Vector(t, name)
	if got := encode(&want, nil); !bytes.Equal(got, vector) {
		t.Errorf("%s encodes as\n% x\nbut the document has\n% x", name, got, vector)
	}
	var got T
	if err := decode(&got, vector); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s decodes as %+v, %v", name, got, err)
	}
	if decode(&got, vector[:len(vector)-1]) == nil || decode(&got, append(vector, 0)) == nil {
		t.Errorf("%s decodes with a byte too few or too many", name)
	}
}

func TestTheDocumentsVectors(t *testing.T) {
	checkVector(t, "setup", exampleSetup, (*Setup).append, (*Setup).decode)

	state := State{Time: 300, Gone: 1, Seated: true, Own: Own{Facing: halfTurn, Predicted: Predicted{
		Body{Place{98320, 102432}, 0, -4659}, Arms{Weapon: 1, Cooldown: 5, Shots: 9, Owned: 2},
	}}}
	state.Figures[2] = Figure{true, Place{384 << 8, 400 << 8}, quarterTurn, -100, 75, 1, true, 3}
	checkVector(t, "state", state, (*State).append, func(s *State, b []byte) error { return s.decode(b, &exampleSetup) })

	spot := Place{384 << 8, 512 << 8}
	for name, event := range map[string]Event{
		"shot": {Kind: EventShot, Seat: 2, Weapon: 1, Pellets: 1, Impacts: [16]Impact{{Point{spot, 133 << 8}, StruckArena}}},
		"launch": {
			Kind: EventLaunch, Projectile: 7, Seat: 2, Weapon: 1, Time: 300,
			At: Point{Place{98304, 98304}, 32768}, Velocity: Point{Place{0, 16384}, -256},
		},
		"burst":  {Kind: EventBurst, Projectile: 7, Weapon: 1, At: Point{spot, 128 << 8}},
		"hurt":   {Kind: EventHurt, Victim: 1, Damage: 25},
		"kill":   {Kind: EventKill, Victim: 1, Weapon: 1, Head: true},
		"pickup": {Kind: EventPickup, Seat: 2},
		"hint":   {Kind: EventHint, Seat: 2, Cell: arenas.Point{X: 1, Y: 2}, Within: 3},
	} {
		checkVector(t, name, event, (*Event).append, func(e *Event, b []byte) error { return e.decode(b, &exampleSetup) })
	}
}

func TestAFullSnapshotIsBelow140Bytes(t *testing.T) {
	g := newGame(arenas.Builtin()[1])
	for seat := range protocol.Seat(protocol.MaxSeats) {
		g.Join(seat, match.Score{})
	}
	if size := len(g.AppendState(new(protocol.Snapshot).Append(nil), 0)); size >= 140 {
		t.Errorf("it has %d", size)
	}
}

func TestSineIsNearTheRealOne(t *testing.T) {
	for a := range 1 << 16 {
		if got, want := Angle(a).sin(), one*math.Sin(float64(a)*2*math.Pi/(1<<16)); math.Abs(float64(got)-want) > 4 {
			t.Fatalf("sin(%d) = %d, want about %.1f", a, got, want)
		}
	}
}

// A predictor must live through whatever a server sends, since the server may be another player's machine.
func FuzzPredictor(f *testing.F) {
	f.Add(spec.Vector(f, "setup"), spec.Vector(f, "state"), spec.Vector(f, "shot"))
	f.Fuzz(func(t *testing.T, setup, state, event []byte) {
		p := Predictor{
			Steer:  func(protocol.Moment) Command { return Command{1, 1, 5000, 30000, Trigger, 2} },
			OnShot: func(Hit) {},
		}
		if p.Start(&protocol.Welcome{Seat: 2, Game: []byte(Name), Setup: setup}) != nil {
			return
		}
		_ = p.Event(0, event)
		if p.Snapshot(&protocol.Snapshot{Tick: 2, State: state}) != nil {
			return
		}
		for number := range uint32(20) {
			if err := (commands{}).Check(p.Command(number+1, 0)); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// The browser's tests replay this file, so the two predictors cannot drift apart.
func TestPredictionVectorsAreCurrent(t *testing.T) {
	setup := Setup{Arena: drawArena(t), Tuning: tuning, Weapons: []Weapon{
		{Name: "endless", Cooldown: 20, Pellets: 1},
		{Name: "quick", Cost: 1, Cooldown: 5, Pellets: 1},
		{Name: "unowned", Cooldown: 1, Pellets: 1},
		{Name: "costly", Ammo: Shells, Cost: 2, Cooldown: 50, Pellets: 1},
	}}
	p := Predicted{Body{Place: Center(setup.Arena.Spawns[0])}, Arms{Weapon: 1, Owned: 0b10110, Rounds: [4]uint8{9, 5}}}
	row := func() []int {
		return []int{
			int(p.X), int(p.Y), int(p.VX), int(p.VY), int(p.Weapon), int(p.Cooldown), int(p.Shots), int(p.Owned),
			int(p.Rounds[0]), int(p.Rounds[1]), int(p.Rounds[2]), int(p.Rounds[3]),
		}
	}
	var out bytes.Buffer
	line := func(prefix string, v any, suffix string) {
		text, err := json.Marshal(v)
		if err != nil {
			t.Fatal(err)
		}
		out.WriteString(prefix + string(text) + suffix + "\n")
	}
	var sines [][2]int32
	for a := 0; a < 1<<16; a += 1021 {
		sines = append(sines, [2]int32{int32(a), Angle(a).sin()})
	}
	line(`{"sines": `, sines, ",")
	line(`"setup": `, hex.EncodeToString(setup.append(nil)), ",")
	line(`"fields": `, "x y vx vy weapon cooldown shots owned rounds0 rounds1 rounds2 rounds3", ",")
	line(`"start": `, row(), `, "steps": [`)
	random, c := rand.New(rand.NewPCG(1, 2)), Command{}
	for i, suffix := 0, "],"; i < 900; i++ {
		c.Weapon = 0
		if i%30 == 0 {
			c = randomCommand(random)
		}
		c.Yaw += 37
		p.step(&setup, c)
		if i == 899 {
			suffix = "]]}"
		}
		packed := c.Pack()
		line(`["`+hex.EncodeToString(packed[:])+`", `, row(), suffix)
	}
	spec.Golden(t, "testdata/vectors.json", out.Bytes())
}
