package shooter

import (
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/sshui/play"
)

// burstTicks is how long a tap on fire lasts where no release will come. It outlasts the longest usual wait for a
// key's first repeat, so a held key fires without a gap, and it leaves the finger free to turn.
const burstTicks = protocol.TickRate * 7 / 10

var (
	latchedControls = []play.Control{
		{Keys: "wasd", Does: "go"}, {Keys: "x", Does: "stop"}, {Keys: "←→", Does: "turn"}, {Keys: "space", Does: "fire"},
		{Keys: "q e", Does: "turn 45°"}, {Keys: "1-7", Does: "weapon"}, {Keys: "click", Does: "mouse look"},
		{Keys: "r", Does: "turn round"}, {Keys: "shift ←→", Does: "fine turn"}, {Keys: "i k", Does: "look up, down"},
		{Keys: "c", Does: "look level"}, {Keys: "m", Does: "map"},
	}
	heldControls = append([]play.Control{{Keys: "wasd", Does: "move"}}, latchedControls[2:]...)
)

// An input turns keys and the mouse into commands.
type input struct {
	releases bool // as Scene.Releases

	forward, strafe axis
	aim             aim

	trigger, button bool // the key and the mouse's button are held
	pressed         bool // the key or the button went down since the last command
	burst           int  // ticks of fire left from a tap

	weapon shooter.WeaponID // asked for by number
	wheel  int              // or by steps along the weapons that are ready
}

// An axis is two opposite keys.
type axis struct {
	less, more bool // held
	latched    int8
}

func (a *axis) key(way int8, motion play.Motion, releases bool) {
	switch {
	case releases && way < 0:
		a.less = motion != play.Up
	case releases:
		a.more = motion != play.Up
	case motion != play.Up:
		a.latched = min(max(a.latched+way, -1), 1) // the opposite key stops, and a second press goes back
	}
}

func (a *axis) value() int8 {
	switch {
	case a.less == a.more:
		return a.latched
	case a.less:
		return -1
	}
	return 1
}

func (h *input) key(key play.Key) {
	switch key.Name {
	case "w", "up":
		h.walk(1, key.Motion)
	case "s", "down":
		h.walk(-1, key.Motion)
	case "a":
		h.strafe.key(-1, key.Motion, h.releases)
	case "d":
		h.strafe.key(1, key.Motion, h.releases)
	case "x":
		h.stop()
	case "space", "f":
		h.trigger, h.pressed = h.releases && key.Motion != play.Up, h.pressed || key.Motion == play.Down
		if !h.releases && key.Motion != play.Up {
			h.burst = burstTicks
		}
	case "1", "2", "3", "4", "5", "6", "7":
		if key.Motion == play.Down {
			h.weapon = shooter.WeaponID(key.Name[0] - '0')
		}
	default:
		h.aim.key(key, h.releases)
	}
}

// walk goes straight: somebody who cannot let go of a sidestep would otherwise drift along for ever.
func (h *input) walk(way int8, motion play.Motion) {
	h.forward.key(way, motion, h.releases)
	h.strafe.latched = 0
}

func (h *input) stop() { h.forward.latched, h.strafe.latched = 0, 0 }

func (h *input) mouse(mouse play.Mouse, width int) {
	down := mouse.Motion == play.Down
	switch {
	case mouse.Motion == play.Moved:
		h.aim.point(mouse.X, mouse.Y, width)
	case mouse.Button == play.WheelUp && down:
		h.wheel = -1
	case mouse.Button == play.WheelDown && down:
		h.wheel = 1
	case mouse.Button == play.Left && down && !h.aim.pointer.taken:
		// The click that takes the mouse does not shoot. Until that click, moving the mouse does not turn the view.
		h.aim.pointer = pointer{taken: true, x: mouse.X, y: mouse.Y}
	case mouse.Button == play.Left:
		h.button, h.pressed = down, h.pressed || down
	}
}

func (h *input) release() {
	*h = input{releases: h.releases, aim: aim{yaw: h.aim.yaw, pitch: h.aim.pitch}}
}

// beginLife keeps only what is still held.
func (h *input) beginLife(yaw float64) {
	h.stop()
	h.burst, h.aim.yaw, h.aim.pitch, h.aim.pendingTurn = 0, yaw, 0, 0
}

// command returns what the player does in the next tick.
func (h *input) command(setup *shooter.Setup, arms shooter.Arms, target aimTarget) shooter.Command {
	c := shooter.Command{Forward: h.forward.value(), Strafe: h.strafe.value(), Weapon: h.chosenWeapon(setup, &arms)}
	if h.trigger || h.button || h.burst > 0 {
		c.Buttons |= shooter.Trigger
	}
	if h.pressed {
		c.Buttons |= shooter.Press
	}
	h.aim.step(target, h.trigger || h.burst > 0)
	h.aim.pitch = clamp(h.aim.pitch, radians(shooter.Angle(setup.Tuning.MaxPitch)))
	c.Yaw, c.Pitch = angle(h.aim.yaw), shooter.Pitch(angle(h.aim.pitch))
	h.pressed, h.burst, h.weapon, h.wheel = false, max(h.burst-1, 0), 0, 0
	return c
}

func (h *input) chosenWeapon(setup *shooter.Setup, arms *shooter.Arms) shooter.WeaponID {
	count := len(setup.Weapons)
	for i := 1; h.wheel != 0 && i < count; i++ {
		if id := shooter.WeaponID((int(arms.Weapon)-1+count+i*h.wheel)%count + 1); arms.Ready(setup, id) {
			return id
		}
	}
	return h.weapon
}
