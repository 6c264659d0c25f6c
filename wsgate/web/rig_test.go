package web_test

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/browser"
	"sallyport/tools/simnet"
	"sallyport/wsgate/web"
)

//go:embed test/simulation.js
var simulation string

// blind hides the picture, which the renderer then skips. Drawing it is most of a page's cost.
const blind = `{
	const sheet = new CSSStyleSheet();
	sheet.replaceSync('canvas { display: none }');
	document.adoptedStyleSheets = [sheet];
}`

const roundTrip = 150 * time.Millisecond

// A rig is the real page and a real lobby in lockstep, on simulated time, so that a busy machine changes nothing.
type rig struct {
	*browser.Page
	t     testing.TB
	world *simnet.World

	links    []*simnet.Link // by socket; nil for one that never opened
	offline  bool           // new sockets fail
	arrivals []arrival
	commands uint32 // the number of the page's newest
}

type arrival struct {
	Socket int     `json:"socket"`
	Event  string  `json:"event"`
	AtMs   float64 `json:"at"`
	Msg    []byte  `json:"msg,omitempty"`
}

type departure struct {
	Socket int
	Dial   string
	Msg    []byte
}

// A readout is window.sallyport.
type readout struct {
	Phase, Code         string
	Seat, Corrections   int
	PingMs, ViewDelayMs float64
	Self                player
	Others              []player
}

type player struct {
	X, Y, Yaw     float64
	Health, Shots int
	Paddle, Lives int
}

func read(page *browser.Page) readout { return browser.Eval[readout](page, "sallyport") }

// The hall is empty, so that a test knows what can be walked and seen.
const hallSide = 24

func hall() *arenas.Arena {
	a := &arenas.Arena{Name: "hall", Game: shooter.Name, Players: 2, Width: hallSide, Height: hallSide}
	a.Spawns = []arenas.Point{{X: 9, Y: 12}, {X: 14, Y: 12}}
	for y := range hallSide {
		for x := range hallSide {
			cell := arenas.Floor
			if min(x, y) == 0 || max(x, y) == hallSide-1 {
				cell = arenas.Wall
			}
			a.Cells = append(a.Cells, cell)
		}
	}
	return a
}

// newRig returns a page that is playing in the open match, on a display of so many hertz.
func newRig(t *testing.T, chromium *browser.Browser, hertz int) *rig {
	t.Helper()
	r := openRig(t, chromium, playing(hall()), "/play/", blind)
	r.do(fmt.Sprint("simulation.hertz = ", hertz))
	r.settle()
	return r
}

func playing(arena *arenas.Arena) lobby.Config {
	return lobby.Config{Modes: []match.Mode{shooter.Deathmatch([]*arenas.Arena{arena})}, Open: lobby.Settings{}}
}

// openRig returns a page that has loaded a path, with its clock at zero.
func openRig(t testing.TB, chromium *browser.Browser, config lobby.Config, at string, scripts ...string) *rig {
	t.Helper()
	r := &rig{t: t, world: simnet.New(t, config)}
	files := http.NewServeMux()
	files.HandleFunc("/static/catalog", web.New(nil).Catalog(func() []match.Mode { return r.world.Lobby.Modes() }))
	files.HandleFunc("/static/games/{version}/{file...}", func(w http.ResponseWriter, q *http.Request) {
		name := q.PathValue("file")
		web.ServeForGood(w, q, name, r.world.Lobby.GameFolder(q.PathValue("version")).Files[name])
	})
	files.HandleFunc("/static/", web.New(nil).ServeStatic)
	files.HandleFunc("/{$}", web.New(nil).PageAt("", ""))
	files.HandleFunc("/play/", web.New(nil).PageAt("", ""))
	files.HandleFunc("/screen/", web.New(nil).PageAt("", ""))
	files.Handle("/play/qr", http.RedirectHandler("/static/icon.svg", http.StatusFound))
	files.HandleFunc("/nodes", listing(""))
	files.HandleFunc("/admission", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "Too many from your address.", http.StatusTooManyRequests)
	})
	server := httptest.NewServer(files)
	t.Cleanup(server.Close)

	r.Page = chromium.Open(t, server.URL+at, append(scripts, simulation)...)
	r.Resize(64, 36)
	return r
}

// settle runs until the page has a seat, its weapon is drawn, and its first commands are acknowledged.
func (r *rig) settle() {
	r.t.Helper()
	r.until(time.Second, "sallyport.self")
	r.run(2 * roundTrip)
}

func (r *rig) do(script string) { browser.Eval[any](r.Page, "void ("+script+")") }

func (r *rig) link() *simnet.Link { return r.links[len(r.links)-1] }

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// step runs the lobby for some ticks, and then the page for the same time.
func (r *rig) step(ticks int) {
	for range ticks {
		r.world.Tick()
	}
	for socket, link := range r.links {
		for link != nil {
			msg, at := link.Read()
			if msg == nil {
				break
			}
			r.arrivals = append(r.arrivals, arrival{socket, "message", milliseconds(at), msg})
		}
	}
	arrivals, err := json.Marshal(r.arrivals)
	if err != nil {
		r.t.Fatal(err)
	}
	r.arrivals = nil
	script := fmt.Sprintf("simulation.advance(%f, %s ?? [])", milliseconds(r.world.Now()), arrivals)
	for _, d := range browser.Eval[[]departure](r.Page, script) {
		r.depart(d)
	}
}

func (r *rig) depart(d departure) {
	switch {
	case d.Dial == "":
		r.links[d.Socket].Write(d.Msg)
		if input := (protocol.Input{}); input.Decode(d.Msg) == nil {
			r.commands = uint32(input.Number)
		}
	case r.offline:
		r.links = append(r.links, nil)
		r.arrivals = append(r.arrivals, arrival{Socket: d.Socket, Event: "close"})
	default:
		route, code := path.Split(strings.Split(d.Dial, "?")[0])
		way := lobby.Arrival{Code: cmp.Or(code, lobby.OpenCode), Watch: route == "/watch/"}
		r.links = append(r.links, r.world.Dial(way, roundTrip))
		r.arrivals = append(r.arrivals, arrival{Socket: d.Socket, Event: "open"})
	}
}

func (r *rig) run(d time.Duration) {
	for range d.Round(protocol.TickDuration) / protocol.TickDuration {
		r.step(1)
	}
}

// skim is a faster run, for when nothing depends on the tick at which a message is sent.
func (r *rig) skim(d time.Duration) {
	for range d / time.Second {
		r.step(protocol.TickRate)
	}
}

// until runs until a JavaScript expression is truthy, which must be within limit.
func (r *rig) until(limit time.Duration, expression string) {
	r.t.Helper()
	for end := r.world.Now() + limit; !browser.Eval[bool](r.Page, "Boolean("+expression+")"); r.step(1) {
		if r.world.Now() > end {
			r.t.Fatalf("%s is still false after %v", expression, limit)
		}
	}
}

// hold keeps keys down for d.
func (r *rig) hold(d time.Duration, keys ...string) {
	for _, key := range keys {
		r.KeyDown(key)
	}
	r.run(d)
	for _, key := range keys {
		r.KeyUp(key)
	}
}

// strides returns how far a player, named in JavaScript, was drawn to move in each frame of during.
func (r *rig) strides(who string, during func()) (cells []float64) {
	r.do("window.film = [], simulation.afterFrame = () => film.push(" + who + ")")
	during()
	film := browser.Eval[[]player](r.Page, "(simulation.afterFrame = null, film)")
	for i, p := range film[1:] {
		cells = append(cells, math.Hypot(p.X-film[i].X, p.Y-film[i].Y))
	}
	return cells
}

// face turns the view to an angle, given in JavaScript, by moving the mouse.
func (r *rig) face(yaw string) {
	r.do(fmt.Sprintf(`(() => {
		const off = %s - sallyport.self.yaw;
		let pixels = Math.round(Math.atan2(Math.sin(off), Math.cos(off)) / 0.0022);
		for (let movementX; (movementX = Math.min(Math.max(pixels, -200), 200)); pixels -= movementX) {
			document.dispatchEvent(new MouseEvent('mousemove', { movementX, buttons: 2 }));
		}
	})()`, yaw))
	r.step(1)
}

// addRunner seats a Go client, whose commands come from steer.
func (r *rig) addRunner(steer func() shooter.Command) {
	r.t.Helper()
	game := &shooter.Predictor{Steer: func(protocol.Moment) shooter.Command { return steer() }}
	others := len(read(r.Page).Others)
	r.world.Join(simnet.Visit{Arrival: lobby.Arrival{Code: lobby.OpenCode}, Name: "runner", Game: game})
	r.until(time.Second, fmt.Sprint("sallyport.others.length > ", others))
}

// strayImages counts the images that only markup in somebody's text could have made.
const strayImages = "document.querySelectorAll('img:not(.games img)').length"
