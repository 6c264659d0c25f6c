package web_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match/shooter"
	"sallyport/match/shooter/bot"
	"sallyport/protocol"
	"sallyport/tools/browser"
	"sallyport/tools/simnet"
)

// armoury returns the hall with items under each spawn point.
func armoury(items ...arenas.Item) *arenas.Arena {
	a := hall()
	for _, spawn := range a.Spawns {
		for _, item := range items {
			a.Pickups = append(a.Pickups, arenas.Pickup{Point: spawn, Item: item})
		}
	}
	return a
}

func TestShooter(t *testing.T) {
	t.Parallel()
	chromium := browser.Start(t)
	t.Run("a weapon is picked up, fired and put away", func(t *testing.T) {
		arena := hall()
		arena.Spawns = arena.Spawns[:1]
		arena.Pickups = []arenas.Pickup{{Point: arenas.Point{X: 10, Y: 12}, Item: arenas.RocketLauncher}}
		rocket(t, openRig(t, chromium, playing(arena), "/play/", blind))
	})
	t.Run("a spectator follows players, and sees the arena from above", func(t *testing.T) {
		live := playing(hall())
		live.Open["delay"] = "0"
		spectate(t, openRig(t, chromium, live, "/play/?watch"))
	})
	t.Run("every sound is heard, ends, and does not clip", func(t *testing.T) {
		sounds(t, openRig(t, chromium, playing(hall()), "/play/", blind))
	})
}

func rocket(t *testing.T, r *rig) {
	t.Helper()
	r.settle()
	r.until(0, "sallyport.pickups.length === 1 && sallyport.inventory.ready.join() === '1'")
	r.face("0")
	r.KeyDown("KeyW")
	r.until(time.Second, "sallyport.inventory.weapon === 6")
	r.KeyUp("KeyW")
	r.until(0, "sallyport.pickups.length === 0")
	r.WaitText("#rounds", "4")
	r.WaitText("#picked", "rocket launcher")
	r.run(300 * time.Millisecond)

	r.Press("Space")
	r.until(2*protocol.TickDuration, "sallyport.projectiles.length === 1 && sallyport.inventory.rounds[3] === 3")
	const cellsAFrame = 12.0 / 60
	strides := r.strides("sallyport.projectiles.at(-1)", func() { r.run(800 * time.Millisecond) })
	if slices.Min(strides) < cellsAFrame/2 || slices.Max(strides) > cellsAFrame*1.05 {
		t.Errorf("the rocket jumped or stopped as the server's took over: %.3f", strides)
	}
	r.until(0, "sallyport.projectiles.length === 1")
	r.until(time.Second, "sallyport.projectiles.length === 0")

	r.Press("Digit1")
	r.until(2*protocol.TickDuration, "sallyport.inventory.weapon === 1")
	r.run(2 * roundTrip)
	r.until(0, "sallyport.inventory.weapon === 1 && sallyport.inventory.rounds[3] === 3 && !sallyport.corrections")
}

func spectate(t *testing.T, r *rig) {
	t.Helper()
	r.until(time.Second, "sallyport.arena && !document.getElementById('overview').hidden")
	for range 3 {
		r.addRunner(func() shooter.Command { return shooter.Command{} })
	}
	follows := func(seat string) { r.until(2*protocol.TickDuration, "sallyport.following === "+seat) }
	follows("0")
	r.WaitText("#watching", "Watching runner")
	r.until(0, "health.textContent === '100'")
	for _, turn := range [][2]string{{"KeyQ", "2"}, {"KeyE", "0"}, {"KeyM", "null"}} {
		r.Press(turn[0])
		follows(turn[1])
	}

	r.Resize(480, 480)
	// The page learns of its size in one of the browser's real frames, which simulated time does not bring.
	browser.Eval[any](r.Page, "new Promise((seen) => new ResizeObserver(() => seen(null)).observe(overview))")
	r.step(1)
	r.do(fmt.Sprintf(`(() => {
		const plan = document.getElementById('overview'), box = plan.getBoundingClientRect();
		const cell = Math.min(box.width, box.height) / %[1]d, { x, y } = sallyport.others[1];
		const [clientX, clientY] = [box.x + box.width / 2 + (x - %[1]d / 2) * cell,
			box.y + box.height / 2 + (y - %[1]d / 2) * cell];
		document.elementFromPoint(clientX, clientY).dispatchEvent(new MouseEvent('click', { clientX, clientY }));
	})()`, hallSide))
	follows("1")
	r.Click("#follow-next")
	r.step(2)
	follows("2")
}

// listening renders sounds without a device, and measures each ear.
const listening = `(async () => {
	const load = (path) => import(new URL(path, document.querySelector('script[src]').src));
	const { Mixer } = await load('shell/audio.js');
	const { SOUNDS, WEAPON_SOUNDS } = await load('shooter/sounds.js');
	const pong = await load('pong/sounds.js');
	(await load('shell/settings.js')).settings.volume = 1;
	const RATE = 22050, LEAD = 0.2;
	async function listen(sounds, placing) {
		const context = new OfflineAudioContext(2, 2 * RATE, RATE), mixer = new Mixer(context);
		// The limiter needs a moment to open.
		for (const sound of sounds) mixer.play(sound.map((part) => ({ ...part, delay: part.delay + LEAD })), placing);
		const buffer = await context.startRendering();
		const [left, right] = [0, 1].map((ear) => buffer.getChannelData(ear).map(Math.abs));
		const peak = (ear) => ear.reduce((a, b) => Math.max(a, b));
		return { left: peak(left), right: peak(right), seconds: right.findLastIndex((v) => v > 0.002) / RATE - LEAD };
	}
	const each = {};
	const all = { ...WEAPON_SOUNDS, ...SOUNDS, ...pong.SOUNDS, save: pong.saveSound(1) };
	for (const [name, sound] of Object.entries(all)) each[name] = await listen([sound]);
	return {
		each,
		din: await listen(Array(100).fill(SOUNDS.explosion)),
		aside: await listen([WEAPON_SOUNDS[0]], { pan: 0.85 }),
		muffled: await listen([SOUNDS.headHit], { cutoffHz: 700 }),
	};
})()`

func sounds(t *testing.T, r *rig) {
	t.Helper()
	type level struct{ Left, Right, Seconds float64 }
	heard := browser.Eval[struct {
		Each                map[string]level
		Din, Aside, Muffled level
	}](r.Page, listening)
	for name, l := range heard.Each {
		if l.Left < 0.02 || l.Left > 0.9 || l.Left != l.Right || l.Seconds < 0.03 || l.Seconds > 1.5 {
			t.Errorf("sound %s: %+v", name, l)
		}
	}
	if heard.Din.Left >= 1 {
		t.Errorf("a hundred explosions clip: %+v", heard.Din)
	}
	if heard.Aside.Right < 4*heard.Aside.Left {
		t.Errorf("a shot from the right: %+v", heard.Aside)
	}
	if plain := heard.Each["headHit"]; heard.Muffled.Left > plain.Left/2 {
		t.Errorf("a high note is %+v, and behind a wall %+v", plain, heard.Muffled)
	}
}

// A witness is a Go client that keeps its setup's bytes.
type witness struct {
	shooter.Predictor
	setup []byte
}

func (w *witness) Start(welcome *protocol.Welcome) error {
	w.setup = slices.Clone(welcome.Setup)
	return w.Predictor.Start(welcome)
}

func TestThePagesPelletsEndWhereGosDo(t *testing.T) {
	t.Parallel()
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("needs Node, which is not on PATH")
	}
	var (
		game    witness
		command shooter.Command
		pellets [][]int
	)
	random := rand.New(rand.NewPCG(1, 2))
	game.Steer = func(protocol.Moment) shooter.Command {
		command = shooter.Command{
			Forward: 1, Yaw: shooter.Angle(random.Uint32()), Pitch: shooter.Pitch(random.IntN(12000) - 6000),
			Buttons: shooter.Trigger,
		}
		return command
	}
	game.OnShot = func(hit shooter.Hit) {
		p := game.Predicted()
		pellets = append(pellets, []int{
			int(p.X), int(p.Y), int(p.Weapon), int(p.Shots), int(command.Yaw), int(command.Pitch),
			int(hit.X), int(hit.Y), int(hit.Z), int(hit.Struck),
		})
	}
	// It fires until each is empty, and falls back to the one before.
	world := simnet.New(t, playing(armoury(arenas.MachineGun, arenas.Shotgun, arenas.DoubleShotgun)))
	world.Join(simnet.Visit{Arrival: lobby.Arrival{Code: lobby.OpenCode}, Name: "ann", Game: &game})
	world.Run(19 * time.Second)

	record, err := json.Marshal(map[string]any{"setup": game.setup, "pellets": pellets})
	if err != nil {
		t.Fatal(err)
	}
	check := exec.CommandContext(t.Context(), node, "test/pellets.js")
	check.Stdin = bytes.NewReader(record)
	if out, err := check.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

// BenchmarkFrame reports the time that the page's scripts take for a frame at 1280 x 720, with the messages that
// arrive in it. The player runs in a circle and fires, among seven bots in the smallest arena.
func BenchmarkFrame(b *testing.B) {
	all := arenas.For(arenas.Shooter, arenas.Builtin())
	config := playing(all[slices.IndexFunc(all, func(a *arenas.Arena) bool { return a.Name == "courtyard" })])
	config.Modes[0].Bot, config.Open["bots"], config.Open["frags"] = bot.New, "8", "100"
	r := openRig(b, browser.Start(b), config, "/play/")
	r.Resize(1280, 720)
	r.until(5*time.Second, "sallyport.self && sallyport.seated === 8")
	for _, key := range []string{"KeyW", "ArrowRight", "Space"} {
		r.KeyDown(key)
	}
	r.do("simulation.timed = true")
	for range 10 * protocol.TickRate { // the compiler warms up, the resolution settles, and the fight begins
		r.step(1)
	}

	r.do("simulation.busyMs = 0")
	for b.Loop() {
		r.step(1)
	}
	b.ReportMetric(browser.Eval[float64](r.Page, "simulation.busyMs")/float64(b.N), "script-ms/frame")
	b.ReportMetric(browser.Eval[float64](r.Page, "view.height"), "rows")
	b.ReportMetric(0, "ns/op") // mostly the rig's
}
