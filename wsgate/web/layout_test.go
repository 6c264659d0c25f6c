package web_test

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/folder"
	"sallyport/match/pong"
	"sallyport/match/script"
	"sallyport/match/script/games"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/browser"
	"sallyport/tools/simnet"
)

type screen struct {
	width, height int
	touch         bool
}

func (s screen) String() string { return fmt.Sprint(s.width, "x", s.height) }

func (r *rig) show(s screen) {
	pointer := "mouse"
	if r.Resize(s.width, s.height); s.touch {
		r.UseTouch(s.width, s.height)
		pointer = "touch"
	}
	r.do(fmt.Sprintf("document.dispatchEvent(new PointerEvent('pointerdown', { pointerType: %q }))", pointer))
}

// awaitLayout waits for one of the browser's own frames, in which a canvas learns its size.
func (r *rig) awaitLayout() {
	browser.Eval[any](r.Page, "new Promise((seen) => new ResizeObserver(seen).observe(document.body))")
}

var desktop = screen{1280, 720, false}

// Phones held either way, with the browser's own bars showing, a small window, and a large one.
var screens = []screen{{320, 454, true}, {375, 548, true}, {568, 320, true}, {640, 420, true}, {915, 412, true},
	{720, 520, false}, desktop}

//go:embed test/flaws.js
var flaws string

func (r *rig) wantNoFlaws(where string) {
	r.t.Helper()
	found := browser.Eval[[]string](r.Page, "flaws()")
	if len(found) > 0 {
		r.t.Errorf("%s: %s", where, strings.Join(found, "; "))
	}
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		r.Screenshot(filepath.Join(dir, where+".png"))
	}
}

// A tour is the owner's page in a full room, on its way through the screens of one game.
type tour struct {
	*rig
	game, code string
	crowd      []*simnet.Player
	trigger    shooter.Buttons // held by the crowd for a short time only, or a gun race would be over too soon
	needed     string          // selects what look must find on show at every size
}

// look checks what is on show at each size. again, if any, puts back what a change of size or a moment undoes.
func (u *tour) look(what string, again ...string) {
	u.t.Helper()
	u.do("simulation.hertz = 20")
	u.step(30) // for the frame that is due at the slower rate
	for _, s := range screens {
		u.show(s)
		for _, script := range again {
			u.do(script)
		}
		u.step(3)
		u.awaitLayout()
		u.do("flaws()") // which forgets what was drawn at the last size
		u.step(3)
		u.wantNoFlaws(fmt.Sprint(u.game, ", ", what, ", ", s))
		const shows = "document.querySelector(%q).checkVisibility({ visibilityProperty: true })"
		if u.needed != "" && !browser.Eval[bool](u.Page, fmt.Sprintf(shows, u.needed)) {
			u.t.Errorf("%s, %s: %s does not show", what, s, u.needed)
		}
	}
	u.do("simulation.hertz = 2")
}

func (u *tour) act(verb lobby.Verb, words string) {
	u.t.Helper()
	room, err := u.world.Lobby.Find(operator, u.code)
	if err == nil {
		_, err = room.Do(operator, simnet.Action(verb, words))
	}
	if err != nil {
		u.t.Fatal(err)
	}
	u.step(15)
}

func (u *tour) click(id string) {
	u.do(fmt.Sprintf("document.getElementById(%q).click()", id))
	u.step(30)
}

func (u *tour) talk() {
	u.crowd[0].Control(protocol.ActionChat, strings.Repeat("and on ", 28))
	u.step(15)
}

// invite brings somebody in who, in the shooter, spins.
func (u *tour) invite(name string, watch bool) *simnet.Player {
	visit := simnet.Visit{Arrival: lobby.Arrival{Code: u.code, Watch: watch}, Name: name, Game: idler{}}
	if turn := len(u.crowd) + 1; slices.Contains([]string{"deathmatch", "teams", "gunrace"}, u.game) {
		visit.Game = &shooter.Predictor{Steer: func(view protocol.Moment) shooter.Command {
			return shooter.Command{Yaw: shooter.Angle(int(view) * turn), Buttons: u.trigger}
		}}
	}
	u.crowd = append(u.crowd, u.world.Connect(visit))
	u.step(3)
	return u.crowd[len(u.crowd)-1]
}

func everyGame(t *testing.T) []match.Mode {
	t.Helper()
	halls := []*arenas.Arena{armoury(
		arenas.MachineGun, arenas.Shotgun, arenas.DoubleShotgun, arenas.PlasmaRifle, arenas.Saw, arenas.RocketLauncher)}
	files, err := folder.Read("../scripts/template")
	if err != nil {
		t.Fatal(err)
	}
	template, err := script.Load(files)
	if err != nil {
		t.Fatal(err)
	}
	modes := []match.Mode{
		shooter.Deathmatch(halls), shooter.Teams(halls), shooter.GunRace(halls), pong.Mode(arenas.Builtin()), template,
	}
	return append(modes, games.Modes()...)
}

// With SCREENSHOTS=DIR, it also saves a picture of each screen.
func TestEveryScreenOfEveryGameCanBeRead(t *testing.T) {
	t.Parallel()
	chromium, modes := browser.Start(t), everyGame(t)
	for _, mode := range modes {
		t.Run(mode.Name, func(t *testing.T) {
			config := lobby.Config{Modes: modes, Store: new(simnet.Store), MaxRooms: 1, PublicURL: publicURL}
			scripts := []string{flaws}
			if os.Getenv("SCREENSHOTS") == "" {
				scripts = append(scripts, strings.Replace(blind, "canvas", "#view", 1))
			}
			u := &tour{rig: openRig(t, chromium, config, "/", scripts...), game: mode.Name}
			room, err := u.world.Lobby.Create(operator, lobby.Settings{
				"mode": mode.Name, "title": "Friday night at the club", "warmup": "on", "minutes": "20", "frags": "999",
				"wins": "1", "rounds": "1", "seconds": "20", "playlist": mode.Name + ",pong,sketch,blast",
			})
			if err != nil {
				t.Fatal(err)
			}
			u.code = room.Code
			isFirst := mode.Name == modes[0].Name // the shell's own screens are the same in every game
			if isFirst {
				u.look("the start")
				u.click("open-settings")
				u.look("the settings")
			}
			u.Go(browser.Eval[string](u.Page, "location.origin") + "/play/?room=" + room.Code + "#host=" + room.HostToken)
			u.awaitScript("sallyport.phase === 'playing' && 'corrections' in sallyport")
			u.warmUp(isFirst)
			u.play(isFirst)
		})
	}
}

func (u *tour) warmUp(withMenu bool) {
	for _, name := range []string{
		strings.Repeat("王伟", 8), "Олена Шевченкова", "محمد عبد الرحمن", "José Ángel Muñoz", strings.Repeat("🎉", 16),
		strings.Repeat("W", 16), "Organiser",
	} {
		u.invite(name, false)
	}
	u.invite("Zoë", true).Control(protocol.ActionPlay, "")
	u.talk()
	u.look("the warm-up")
	if withMenu {
		u.look("the chat", "chat.matches('.open') || document.getElementById('open-chat').click()")
		u.click("open-chat")
		u.click("open-menu")
		u.Wait("performance.getEntriesByType('resource').some(({ name }) => name.endsWith('rules.js'))")
		u.skimUntil("!document.getElementById('tab-owner').hidden")
		for _, tab := range []string{"room", "match", "players", "owner", "settings"} {
			u.click("tab-" + tab)
			u.look("the menu's " + tab)
		}
		u.click("back")
	}
	u.click("fold")
	u.look("practice")
	u.act(lobby.Resume, "")
	u.look("the countdown")
}

func (u *tour) play(isFirst bool) {
	u.skim(4 * time.Second)
	u.look("the first seconds")
	u.skim(14 * time.Second)
	u.talk()
	u.look("play")
	u.act(lobby.Pause, "")
	u.untilReads("#paused", "Paused") // beside the line of chat
	u.act(lobby.Resume, "")
	longNotice := strings.Repeat("Last round! ", 16)
	u.act(lobby.Say, longNotice)
	u.look("a notice")
	u.skim(20 * time.Second)
	if browser.Eval[bool](u.Page, "Boolean(document.getElementById('respawn'))") {
		u.trigger = shooter.Trigger
		u.skimUntil("!respawn.hidden && feed.children.length > 1")
		u.trigger = 0
		u.act(lobby.Pause, "")
		u.look("a pause")
		if isFirst { // in the other modes, the feed has that space
			u.act(lobby.Say, longNotice)
		}
		u.act(lobby.Resume, "")
		u.needed = "#respawn"
		u.look("a death")
		u.needed = ""
	}
	u.look("the scores", "scoreboard.hidden && document.getElementById('open-scores').click()")
	u.show(desktop)
	u.act(lobby.Bench, "Guest")
	u.skimUntil("sallyport.seat === 255")
	u.click("take-seat")
	u.look("watching")
	for _, guest := range u.crowd[2:] { // so that the match is soon over
		guest.Link.Hangup()
		u.world.Forget(guest)
	}
	u.act(lobby.Set, "minutes 1")
	u.act(lobby.Bench, "Guest")
	for end := u.world.Now() + 5*time.Minute; !browser.Eval[bool](u.Page, "!result.hidden && !scoreboard.hidden"); {
		if u.skim(time.Second); u.world.Now() > end {
			u.t.Fatal("the match does not end")
		}
	}
	u.talk()
	u.look("the result")
	if isFirst {
		u.act(lobby.Close, "")
		u.look("the end")
	}
}

// skimUntil is until, for what may take long and depends on no single tick.
func (r *rig) skimUntil(expression string) {
	r.t.Helper()
	r.do("simulation.hertz = 4")
	for end := r.world.Now() + 10*time.Minute; !browser.Eval[bool](r.Page, "Boolean("+expression+")"); r.step(15) {
		if r.world.Now() > end {
			r.t.Fatalf("%s stays false", expression)
		}
	}
}
