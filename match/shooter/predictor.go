package shooter

import (
	"errors"
	"fmt"

	"sallyport/match/client"
	"sallyport/protocol"
)

const (
	// fadeKeep is how much of a correction, in 1/256, is still hidden from the camera a tick later. Half goes in 90 ms.
	fadeKeep = 224
	// maxFade is the largest correction that is faded. Gliding further would take the camera through walls.
	maxFade = Cell
)

// A Predictor is the shooter at the player's end; it implements client.Game. It applies the player's commands at once,
// mends the result when the server disagrees, and draws the others between snapshots.
type Predictor struct {
	// Steer returns what the player does in the next tick. If it is nil they stand still.
	Steer func(view protocol.Moment) Command
	// OnShot, if set, is told at once how each of the player's own pellets looks to end. Only the server can make it hurt.
	OnShot func(Hit)
	// OnEvent, if set, is given each of the server's events, and must not keep the pointer.
	OnEvent func(*Event)

	setup  Setup
	seat   protocol.Seat
	teams  bool
	states client.Timeline[State]
	others others
	event  Event

	now         Predicted
	steps       client.History[predictedStep]
	fade        Place // from now to the camera
	corrections int
}

type predictedStep struct {
	command Command
	result  Predicted
}

// Setup returns the arena and the tuning.
func (p *Predictor) Setup() *Setup { return &p.setup }

// Seat returns the player's seat, or NoSeat.
func (p *Predictor) Seat() protocol.Seat { return p.seat }

// Latest returns the newest snapshot's state.
func (p *Predictor) Latest() *State { return p.states.Newest() }

// Self returns the player as the server last saw them: their health is never predicted. A spectator is not Present.
func (p *Predictor) Self() Figure {
	if p.seat == protocol.NoSeat {
		return Figure{}
	}
	return p.Latest().Figures[p.seat]
}

// Predicted returns the player after the newest command.
func (p *Predictor) Predicted() Predicted { return p.now }

// Camera returns where to draw from: the predicted place, less what is left of recent corrections.
func (p *Predictor) Camera() Place { return p.now.plus(p.fade) }

// Corrections counts the snapshots that moved the player from where they were predicted to be.
func (p *Predictor) Corrections() int { return p.corrections }

// Figures returns everybody as they are to be drawn at view. It takes the latest view that it has been asked for as
// what is on the screen, and eases from there when a snapshot proves the picture wrong.
func (p *Predictor) Figures(view protocol.Moment) [protocol.MaxSeats]Figure {
	return p.others.at(&p.setup, &p.states, view)
}

// Start implements client.Game.
func (p *Predictor) Start(welcome *protocol.Welcome) error {
	if string(welcome.Game) != Name {
		return fmt.Errorf("the room plays %q, not the shooter", welcome.Game)
	}
	*p = Predictor{Steer: p.Steer, OnShot: p.OnShot, OnEvent: p.OnEvent, corrections: p.corrections, seat: welcome.Seat}
	p.teams = string(welcome.Mode) == TeamsName
	return p.setup.decode(welcome.Setup)
}

// Event implements client.Game.
func (p *Predictor) Event(_ protocol.Tick, event []byte) error {
	err := p.event.decode(event, &p.setup)
	if err == nil && p.event.Kind != 0 && p.OnEvent != nil {
		p.OnEvent(&p.event)
	}
	return err
}

// Command implements client.Game.
func (p *Predictor) Command(number uint32, view protocol.Moment) protocol.Command {
	c := Command{Yaw: p.Latest().Own.Facing}
	if p.Steer != nil {
		c = p.Steer(view)
	}
	if self := p.Self(); self.Alive() {
		fired := p.now.step(&p.setup, c)
		if fired && p.OnShot != nil {
			p.showShot(c, view)
		}
	}
	p.steps.Add(number, predictedStep{c, p.now})
	p.fade = Place{}.toward(p.fade, fadeKeep)
	return c.Pack()
}

func (p *Predictor) showShot(c Command, view protocol.Moment) {
	weapon, figures := p.setup.Weapon(p.now.Weapon), p.Figures(view)
	if weapon.Speed > 0 {
		return // where a projectile ends is not known yet
	}
	spareTeammates(p.teams, p.seat, &figures)
	for i := range int(weapon.Pellets) {
		line := p.setup.aim(&p.now, c, i)
		p.OnShot(p.setup.trace(&line, 0, weapon.Range, &figures, p.seat))
	}
}

var errSnapshot = errors.New("a snapshot does not fit the player's seat or commands")

// Snapshot implements client.Game.
func (p *Predictor) Snapshot(snapshot *protocol.Snapshot) error {
	var state State
	if err := state.decode(snapshot.State, &p.setup); err != nil {
		return err
	}
	if state.Seated != (p.seat != protocol.NoSeat) || snapshot.Applied > p.steps.Newest() {
		return errSnapshot
	}
	before := p.Self()
	p.states.Add(snapshot.Tick, &state)
	p.states.Revise(p.Latest().lendFigures)
	p.others.learn()
	if state.Seated {
		p.reconcile(snapshot.Applied, state.Own.Predicted, before)
	}
	return nil
}

// reconcile takes the server's result for command applied. before is the player in the previous snapshot.
func (p *Predictor) reconcile(applied uint32, server Predicted, before Figure) {
	self := p.Self()
	if !self.Alive() || !p.steps.Has(applied) {
		p.now, p.fade = server, Place{}
		return
	}
	// Death and respawn are never predicted, so a new life is no error, and nothing to fade.
	newLife := !before.Alive() || before.Life != self.Life
	expected := &p.steps.At(applied).result
	if !newLife && *expected == server {
		return
	}
	camera, moved := p.Camera(), expected.Body != server.Body
	p.replay(applied, server, newLife)
	if newLife {
		p.fade = Place{}
	} else if moved {
		p.corrections++
		p.fade = camera.minus(p.now.Place)
		if p.fade.distanceSquared(Place{}) > int64(maxFade)*int64(maxFade) {
			p.fade = Place{}
		}
	}
}

// replay applies the later commands to the server's result, without showing their shots. Rounds are not counted
// again but shifted by the difference, so that shots fired since stay fired.
func (p *Predictor) replay(applied uint32, server Predicted, newLife bool) {
	expected := p.steps.At(applied).result.Rounds
	p.steps.At(applied).result, p.now = server, server
	for step := range p.steps.After(applied) {
		p.now.step(&p.setup, step.command)
		if !newLife {
			for ammo, rounds := range step.result.Rounds {
				p.now.Rounds[ammo] = uint8(min(max(int(rounds)+int(server.Rounds[ammo])-int(expected[ammo]), 0), 255))
			}
		}
		step.result = p.now
	}
}
