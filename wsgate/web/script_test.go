package web_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/folder"
	"sallyport/match/game"
	"sallyport/match/script"
	"sallyport/match/script/games"
	"sallyport/protocol"
	"sallyport/tools/browser"
	"sallyport/tools/simnet"
	"sallyport/tools/spec"
)

func TestAGameInJavaScript(t *testing.T) {
	t.Parallel()
	chromium := browser.Start(t)
	for name, run := range map[string]func(*testing.T, *browser.Browser){
		"is predicted by its own move, through a stall":     predictedScript,
		"names the field and the tick of a disagreement":    disagreeingScript,
		"has its keys in a text box, and loses no message":  wordScript,
		"shows a finger's line at once, and undoes it":      sketching,
		"is followed to its next version":                   changingScript,
		"is aimed by the right thumb, on any side of it":    aimingScript,
		"shows what its page throws, and the visit goes on": throwingScript,
	} {
		t.Run(name, func(t *testing.T) { run(t, chromium) })
	}
}

func scriptOf(t testing.TB, rules, page string) *folder.Folder {
	t.Helper()
	f, err := folder.ReadFS("game", fstest.MapFS{folder.Rules: {Data: []byte(rules)}, folder.Page: {Data: []byte(page)}})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// scriptRig returns a page that plays a game, which is read again at each reload.
func scriptRig(t testing.TB, chromium *browser.Browser, game *folder.Folder, scripts ...string) *rig {
	t.Helper()
	load := func() ([]match.Mode, error) {
		mode, err := script.Load(&folder.Folder{Name: game.Name, Files: game.Files, Version: game.Version})
		return []match.Mode{mode}, err
	}
	modes, err := load()
	if err != nil {
		t.Fatal(err)
	}
	r := openRig(t, chromium, lobby.Config{Modes: modes, LoadModes: load, Open: lobby.Settings{"chat": "on"}},
		"/play/", scripts...)
	r.Resize(400, 400)
	r.awaitScript("sallyport.state")
	r.run(2 * roundTrip)
	return r
}

// awaitScript lets simulated time pass no faster than a game's files are fetched.
func (r *rig) awaitScript(expression string) {
	r.t.Helper()
	for end := r.world.Now() + 3*time.Second; !browser.Eval[bool](r.Page, "Boolean("+expression+")"); r.step(1) {
		r.Wait("!document.querySelector('#game-note.waiting')")
		if r.world.Now() > end {
			r.t.Fatalf("%s is still false", expression)
		}
	}
}

const (
	running = `
export const about = { input: { x: 'axis', y: 'axis', aim: 'angle', fire: 'hold' },
	settings: { pace: { least: 3, most: 4 } } };
export const setup = () => ({ players: {} });
export function join(state, seat) { state.players[seat] = { x: 50, y: 50, aim: 0, shots: 0 }; }
export function move(state, seat, input, { settings }) {
  const player = state.players[seat];
  [player.x, player.y] = [player.x + input.x * settings.pace / 7, player.y + Math.sin(input.y)];
  [player.aim, player.shots] = [input.aim, player.shots + input.fire];
}`
	emptyCanvas = `export const size = { width: 100, height: 100 }; export function draw() {}`
	warnings    = `window.warned = []; console.warn = (text) => warned.push(text);`
)

func predictedScript(t *testing.T, chromium *browser.Browser) {
	r := scriptRig(t, chromium, scriptOf(t, running, emptyCanvas), warnings)
	r.KeyDown("KeyD")
	r.until(3*protocol.TickDuration, "sallyport.state.players[0].x > 50")
	r.hold(300*time.Millisecond, "KeyS")
	r.link().StallUp(200 * time.Millisecond)
	r.hold(100*time.Millisecond, "KeyW")
	r.KeyUp("KeyD")
	r.run(time.Second)
	if got := browser.Eval[string](r.Page, "`${sallyport.corrections} ${warned}`"); got != "0 " {
		t.Errorf("the corrections and the warnings are %s", got)
	}
}

func disagreeingScript(t *testing.T, chromium *browser.Browser) {
	const falling = running + "export function step(state) { for (const p of Object.values(state.players)) p.y++; }"
	r := scriptRig(t, chromium, scriptOf(t, falling, emptyCanvas), warnings)
	r.KeyDown("KeyS")
	r.until(time.Second, `/disagree about players\[0\]\.y at tick \d+/.test(warned)`)
}

func wordScript(t *testing.T, chromium *browser.Browser) {
	r := scriptRig(t, chromium, scriptOf(t, `
export const about = { clock: false, teams: ['Red', 'Blue'] };
export const teamScore = (state, team) => team + state.words.length;
export const setup = () => ({ words: [] });
export function message(state, seat, word, match) { state.words.push(word), match.tell(seat, word); }`, `
window.heard = [];
export function told(word) { heard.push(word); }
export function html({ state, el, send }) {
  const onsubmit = ({ target: form }) => { send(form.word.value); form.reset(); };
  return [state.words.map((word) => el('p', word)), el('form', { onsubmit }, el('input', { name: 'word' }))];
}`))
	r.Click("#game-page input")
	say := func(keys ...string) {
		for _, key := range keys {
			r.Press(key)
			r.step(1)
		}
		r.Press("Enter")
	}
	say("KeyT", "KeyR")
	r.run(roundTrip/2 + 2*protocol.TickDuration) // the server has it, and the page has yet to hear so
	r.link().Vanish()
	r.Type("#game-page input", "<b>lost</b>")
	say()
	r.until(20*time.Second, "heard.length > 1")
	r.run(time.Second)
	const want = "tr,<b>lost</b>"
	if heard, shown := browser.Eval[string](r.Page, "String(heard)"), browser.Eval[string](r.Page,
		"String([...document.querySelectorAll('#game-page p')].map((p) => p.textContent))"); heard != want || shown != want {
		t.Errorf("the page was told %q and shows %q", heard, shown)
	}
	if r.Visible("#clock") || r.Visible("#own-score") {
		t.Error("it shows a clock or a score")
	}
	r.addGuest("ann").Control(protocol.ActionChat, "hold on")
	r.untilReads("#chat-log", "hold on")
	room, err := r.world.Lobby.Find(operator, lobby.OpenCode)
	if err != nil || simnet.Err(room.Do(operator, lobby.Action{Verb: lobby.Pause})) != nil {
		t.Fatal("the room cannot be paused")
	}
	r.untilReads("#paused", "Paused") // which shares one strip with the chat
	r.untilReads("#team-scores", "23")
}

func changingScript(t *testing.T, chromium *browser.Browser) {
	version := func(name string) *folder.Folder {
		return scriptOf(t, "export const setup = () => ({ rules: '"+name+"' });",
			"export const html = ({ state }) => `"+name+" page, ${state.rules} rules`;")
	}
	game, operator := version("old"), lobby.Actor{Operator: true}
	r := scriptRig(t, chromium, game)
	next := version("new")
	game.Files, game.Version = next.Files, next.Version
	if _, err := r.world.Lobby.Reload(operator); err != nil {
		t.Fatal(err)
	}
	r.run(time.Second)
	r.WaitText("#game-page", "old page, old rules")
	room, _ := r.world.Lobby.Find(operator, lobby.OpenCode)
	if _, err := room.Do(operator, lobby.Action{Verb: lobby.Restart}); err != nil {
		t.Fatal(err)
	}
	r.awaitScript("sallyport.state?.rules === 'new'")
	r.WaitText("#game-page", "new page, new rules")
}

func aimingScript(t *testing.T, chromium *browser.Browser) {
	r := scriptRig(t, chromium, scriptOf(t, running, emptyCanvas))
	r.UseTouch(568, 320)
	r.Touch(browser.Point{X: 400, Y: 150}).Lift() // which brings up the controls
	r.step(1)
	thumb := r.Touch(browser.Point{X: 400, Y: 150})
	thumb.Slide(-40, 0)
	r.until(time.Second, "Math.abs(sallyport.state.players[0].aim) > 3.1 && sallyport.state.players[0].shots === 0")
	thumb.Lift()
	r.WaitText("#touch-buttons", "Fire")
	thumb = r.Touch(r.Middle("#touch-buttons button"))
	thumb.Slide(0, -40)
	r.until(time.Second, "sallyport.state.players[0].aim.toFixed(2) === '-1.57' && sallyport.state.players[0].shots > 0")
}

func throwingScript(t *testing.T, chromium *browser.Browser) {
	r := scriptRig(t, chromium, scriptOf(t, running, "export const size = { width: 9, height: 9 };\n"+
		"export function draw(pen, { state }) { if (state.players[0].x > 50) state.no.such; }"))
	r.ExpectError("page.js:2: TypeError")
	r.hold(time.Second, "KeyD")
	r.WaitText("#game-note", "page.js:2: TypeError")
	r.until(0, "sallyport.phase === 'playing' && sallyport.state.players[0].x > 70")
}

func sketching(t *testing.T, chromium *browser.Browser) {
	r := scriptRig(t, chromium, games.Folder("sketch"))
	r.UseTouch(320, 454)
	r.step(1)
	finger := r.Touch(r.Middle("#sketch svg"))
	finger.Slide(30, 30)
	finger.Lift()
	r.step(1)
	r.until(0, "document.querySelector('polyline').points.length > 2 && sallyport.state.strokes.length === 0")
	r.until(time.Second,
		"sallyport.state.strokes[0]?.points === document.querySelector('polyline').getAttribute('points')")
	r.Click("#sketch nav div:last-child button:nth-last-child(2)")
	r.run(time.Second)
	r.until(0, "sallyport.state.strokes.length === 0 && !document.querySelector('polyline')")

	r.WaitVisible("#sketch .players")
	r.addGuest("ann")
	r.Go(browser.Eval[string](r.Page, "location.origin") + "/screen/" + lobby.OpenCode)
	r.Wait("document.getElementById('screen-scores')")
	r.skim(6 * time.Second) // a spectator is behind
	r.awaitScript("document.getElementById('sketch')")
	r.Wait("getComputedStyle(sketch).display === 'grid'") // once its style sheet has come
	if !r.Visible("#screen-scores li") || r.Visible("#sketch .players") {
		t.Error("the big screen does not show the scores exactly once")
	}
}

// BenchmarkBombGameCorrections plays a minute in each round, among seven others who also run about and drop bombs.
func BenchmarkBombGameCorrections(b *testing.B) {
	bombs, err := folder.ReadFS("bombs", os.DirFS(filepath.Join(spec.Root(), "tools/bench/testdata/games/bombs")))
	if err != nil {
		b.Fatal(err)
	}
	r, random := scriptRig(b, browser.Start(b), bombs, blind), rand.New(rand.NewPCG(1, 1))
	for i := range protocol.MaxSeats - 1 {
		var command protocol.Command
		runner := game.Bot(func(*game.View) protocol.Command {
			if command[2] = byte(random.IntN(45) / 44); random.IntN(20) == 0 {
				command[0], command[1] = byte(127*(random.IntN(3)-1)), byte(127*(random.IntN(3)-1))
			}
			return command
		})
		r.world.Join(simnet.Visit{Arrival: lobby.Arrival{Code: lobby.OpenCode}, Name: fmt.Sprint(i), Game: runner(0, 0, nil)})
	}
	r.link().SetLoss(0.02, random)
	keys := []string{"KeyW", "KeyA", "KeyS", "KeyD"}
	for b.Loop() {
		for range 200 {
			held := []string{keys[random.IntN(4)], keys[random.IntN(4)], "Space"}
			r.hold(300*time.Millisecond, held[:1+random.IntN(3)]...)
		}
	}
	b.ReportMetric(float64(read(r.Page).Corrections)/float64(b.N), "corrections/minute")
}
