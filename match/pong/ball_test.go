package pong

import (
	"testing"

	"pgregory.net/rapid"

	"sallyport/arenas"
	"sallyport/match/internal/fixed"
	"sallyport/protocol"
	"sallyport/tools/spec"
)

func maps() []*arenas.Arena { return arenas.For(Name, arenas.Builtin()) }

// cage has bumpers that face each other across the serve.
var cage = &arenas.Arena{Width: mapSide, Height: mapSide, Own: drawnBumpers{
	standing(7, 4), standing(7, 10), standing(4, 7), standing(10, 7),
}}

func standing(x, y int) drawnBumper {
	return drawnBumper{from: arenas.Point{X: x, Y: y}, to: arenas.Point{X: x, Y: y}, large: true}
}

func tableOf(arena *arenas.Arena, count int, guarded ...int) table {
	setup, lineup := newSetup(arena), Lineup{Count: count}
	for _, side := range guarded {
		lineup.Posts[side].Lives = 1
	}
	return table{&setup, &lineup}
}

func TestCourtsAreClosedAndHaveSpaceForEveryBumper(t *testing.T) {
	const furthest = mapSide/2*cellSize + cellSize
	for count := minPlayers; count <= protocol.MaxSeats; count++ {
		court := newCourt(count)
		if want := map[bool]int{true: 4, false: count}[count == 2]; len(court) != want {
			t.Errorf("%d players have %d sides", count, len(court))
		}
		for i, side := range court {
			meets := 0
			for _, other := range court {
				if gap := other.Place(-SideEnd).minus(side.Place(SideEnd)); fixed.Sqrt(gap.dot(gap)) < 20 {
					meets++
				}
			}
			if meets != 1 || side.Distance-furthest < 2*tuning.BallRadius {
				t.Errorf("side %d of %d meets %d others at its right end, %d from the middle", i, count, meets, side.Distance)
			}
		}
	}
}

func TestTheBallPassesThroughNothingAndAlwaysComesToAPlayer(t *testing.T) {
	spec.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(minPlayers, protocol.MaxSeats).Draw(t, "count")
		arena := append(maps(), cage)[rapid.IntRange(0, len(maps())).Draw(t, "map")]
		table := tableOf(arena, count, rapid.IntRange(0, count-1).Draw(t, "side"))
		// Up to many times the width of a bumper in one tick, and often exactly along an axis.
		ball := Ball{Speed: rapid.Int64Range(serveSpeed, 8000).Draw(t, "speed")}
		ball.Velocity = Vec{ball.Speed, 0}.turned(rapid.Uint16Range(0, 63).Draw(t, "way") << 10)
		for ; !ball.Open; ball = table.step(ball) {
			next := table.step(ball)
			for _, side := range table.court() {
				if side.Beyond(next.At) > 2 {
					t.Fatalf("out of the court: %+v", next)
				}
			}
			for _, bumper := range table.Bumpers {
				for part := range int64(9) {
					gap := ball.At.plus(next.At.minus(ball.At).times(part, 8)).minus(bumper.From)
					if bumper.rate == 0 && fixed.Sqrt(gap.dot(gap)) < bumper.Radius+tuning.BallRadius-4 {
						t.Fatalf("through %+v: from %+v to %+v", bumper, ball, next)
					}
				}
			}
			if ball.Time > 30*protocol.TickRate {
				t.Fatalf("still loose: %+v", ball)
			}
		}
	})
}

func TestAPaddleAimsByWhereTheBallMeetsIt(t *testing.T) {
	table := tableOf(maps()[0], 2, 0)
	arriving := Ball{At: Vec{0, classicLength}, Velocity: Vec{0, 300}, Speed: 300, Touch: firstSide, Open: true}
	reach := tuning.PaddleHalf + tuning.BallRadius*SideEnd/classicWidth
	meet := func(paddle int64) Ball { return table.meet(arriving, span{paddle, paddle}) }
	left, right := meet(reach), meet(-reach)
	if left.Velocity.X > -200 || right.Velocity.X < 200 || left.Out || right.Out {
		t.Errorf("off the ends: %+v and %+v", left, right)
	}
	if middle := meet(0); middle.Velocity.Y > -310 || middle.Speed != 300+tuning.speedGain {
		t.Errorf("off the middle: %+v", middle)
	}
	if !meet(reach+1).Out || !meet(-reach-1).Out {
		t.Error("a ball past the end was saved")
	}
}

func TestMergedCommandsKeepTheWholeWay(t *testing.T) {
	spec.Check(t, func(t *rapid.T) {
		moves := rapid.SliceOfN(rapid.Int64Range(-tuning.PaddleMove, tuning.PaddleMove), 2, 20).Draw(t, "moves")
		merged, at := command{move: moves[0]}.pack(), moves[0]
		low, high := at, at
		for i, move := range moves[1:] {
			merged, at = commands{}.Merge(merged, command{move: move, seen: uint16(i)}.pack()), at+move
			low, high = min(low, at), max(high, at)
		}
		if got, want := unpack(merged), (command{at, uint16(len(moves) - 2), at - low, high - at}); got != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}
