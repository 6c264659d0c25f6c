package web_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/lobby/store"
	"sallyport/match/pong"
	"sallyport/protocol"
	"sallyport/tools/browser"
	"sallyport/tools/simnet"
	"sallyport/wsgate"
)

// A durable site has a store, and keeps its address from one start to the next.
type durable struct {
	site
	config lobby.Config
	gate   atomic.Pointer[wsgate.Server]
}

func newDurable(t *testing.T, chromium *browser.Browser) *durable {
	t.Helper()
	disk, err := store.Open(t.TempDir(), 16<<20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = disk.Close() })
	d := &durable{config: lobby.Config{Modes: siteModes(), MaxRooms: 4, RoomsPerAddress: 4, Store: disk}}
	d.config.PublicURL = publicURL
	d.config.Modes[len(d.config.Modes)-1] = pong.Mode(arenas.Builtin())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		d.gate.Load().ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	d.site = site{t: t, url: server.URL, chromium: chromium}
	return d
}

func (d *durable) start() {
	d.t.Helper()
	l, err := lobby.New(d.config, time.Now())
	if err != nil {
		d.t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var clock sync.WaitGroup
	clock.Go(func() { _ = l.Run(ctx) })
	d.lobby, d.stop = l, func() {
		cancel()
		clock.Wait()
	}
	d.t.Cleanup(d.stop)
	d.gate.Store(newGate(l, 16, &wsgate.Flags{PublicURL: publicURL}))
}

// An idler holds a seat in any game, and does nothing.
type idler struct{}

func (idler) Start(*protocol.Welcome) error                    { return nil }
func (idler) Snapshot(*protocol.Snapshot) error                { return nil }
func (idler) Event(protocol.Tick, []byte) error                { return nil }
func (idler) Command(uint32, protocol.Moment) protocol.Command { return protocol.Command{} }

// record plays a minute of the shooter to its end, and cuts Pong short, on simulated time. It returns their paths.
func (d *durable) record() (shooterPath, pongPath string) {
	d.t.Helper()
	world := simnet.New(d.t, d.config)
	play := func(settings lobby.Settings, length time.Duration, names ...string) {
		created, err := world.Lobby.Create(operator, settings)
		if err != nil {
			d.t.Fatal(err)
		}
		room, _ := world.Lobby.Find(operator, created.Code)
		for _, name := range names {
			world.Join(simnet.Visit{Arrival: lobby.Arrival{Code: created.Code}, Name: name, Game: idler{}})
		}
		_ = simnet.Err(room.Do(operator, lobby.Action{Verb: lobby.Resume})) // only Pong waits for it
		world.Run(length)
		if err := simnet.Err(room.Do(operator, lobby.Action{Verb: lobby.Close})); err != nil {
			d.t.Fatal(err)
		}
	}
	play(lobby.Settings{"minutes": "1", "bots": "4"}, 62*time.Second, "ann")
	play(lobby.Settings{"mode": "pong"}, 15*time.Second, "ann", "bo", "cy", "di", "ed")
	history, err := world.Lobby.History(operator)
	if len(history) != 2 {
		d.t.Fatalf("the history is %+v (%v)", history, err)
	}
	return strings.TrimPrefix(history[1].Link, publicURL), strings.TrimPrefix(history[0].Link, publicURL)
}

func TestReplaysAndRestarts(t *testing.T) {
	t.Parallel()
	d := newDurable(t, browser.Start(t))
	shooterPath, pongPath := d.record()
	d.start()

	page := d.open(shooterPath)
	page.ExpectError("WebSocket")
	followed := d.scrub(page)
	d.restartUnder(page)
	page.Wait("sallyport.progress?.atMs === 10000 && sallyport.progress.paused && sallyport.progress.speed === 800")
	page.Wait(fmt.Sprint("sallyport.following === ", followed))
	d.watchToTheEnd(page)

	page.Go(d.url + "/replay/nonsense")
	page.WaitText("#ended", "There is no such replay.")
	d.watchPongByTouch(page, pongPath)

	room := d.createRoom()
	page.Go(d.url + "/play/?room=" + room.Code + "#host=" + room.HostToken)
	page.Wait("sallyport.self")
	d.restartUnder(page)
	d.stillOwns(page, room)
	if _, err := d.lobby.Drain(operator, time.Minute); err != nil {
		t.Fatal(err)
	}
	page.WaitText("#notices [data-from=server]", "restart")
}

func (d *durable) restartUnder(page *browser.Page) {
	d.t.Helper()
	d.stop()
	page.WaitText("#reconnecting", "The server is restarting")
	d.start()
}

// scrub leaves the replay paused at 0:10, set to its top speed, and returns the seat that it follows.
func (d *durable) scrub(page *browser.Page) (followed int) {
	d.t.Helper()
	page.Wait("sallyport.progress?.atMs > 0 && sallyport.following !== null")
	page.WaitText("#replay-length", "1:00")
	first := browser.Eval[int](page, "sallyport.following")
	page.Press("KeyE")
	page.Wait(fmt.Sprint("sallyport.following !== ", first))
	followed = browser.Eval[int](page, "sallyport.following")

	page.Press("Space")
	page.Click("#seek")
	page.Wait("sallyport.progress?.paused && Math.abs(sallyport.progress.atMs - 30000) < 1000")
	for _, key := range []string{"Home", "ArrowRight", "ArrowRight", "ArrowUp", "ArrowUp", "ArrowUp"} {
		page.Press(key)
	}
	page.Wait("sallyport.progress?.atMs === 10000 && sallyport.progress.speed === 800")
	page.Wait(fmt.Sprint("sallyport.following === ", followed))

	browser.Eval[any](page, "void (navigator.clipboard.writeText = async (text) => window.copied = text)")
	page.Click("#copy-replay")
	page.Wait(fmt.Sprintf("window.copied === %q + location.pathname && copied.includes('/replay/')", publicURL))
	page.Press("Escape")
	page.WaitText("#menu-title", "Replay")
	d.offersNothingLive(page)
	page.Click("#back")
	return followed
}

func (d *durable) offersNothingLive(page *browser.Page) {
	d.t.Helper()
	for _, live := range []string{"#take-seat", "#change-role", "#invite", "#gathering", "#next-match", ".ping"} {
		if page.Visible(live) {
			d.t.Errorf("a replay shows %s", live)
		}
	}
}

func (d *durable) watchToTheEnd(page *browser.Page) {
	d.t.Helper()
	page.Press("End")
	page.WaitVisible("#watch-again")
	if result := page.Text("#winner"); !strings.HasSuffix(result, " wins") && result != "A draw" {
		d.t.Errorf("the result is %q", result)
	}
	d.offersNothingLive(page)
	page.Click("#watch-again")
	page.Wait("sallyport.progress?.paused === false && sallyport.progress.atMs > 0")
	page.WaitHidden("#scoreboard")
}

func (d *durable) watchPongByTouch(page *browser.Page, path string) {
	d.t.Helper()
	page.UseTouch(390, 700)
	page.Go(d.url + path)
	page.Wait("sallyport.ball")
	d.offersNothingLive(page)
	page.Tap("#seek")
	page.Wait("sallyport.progress?.atMs > 6000")
	for range 3 {
		page.Tap("#next-speed")
	}
	page.WaitText("#winner", "The match was cut short")
}

// stillOwns checks that the page's host link works, as does the one from before the restart.
func (d *durable) stillOwns(page *browser.Page, room *lobby.Created) {
	d.t.Helper()
	page.Wait("sallyport.self")
	page.Press("Escape")
	page.Click("#tab-owner")
	page.Click("#reveal")
	page.WaitText("#reveal", "Hide")
	_, token, _ := strings.Cut(page.Text("#host-link"), "#host=")
	for _, each := range []string{token, room.HostToken} {
		if err := simnet.Err(d.room(room.Code).Do(lobby.Actor{Token: each}, lobby.Action{Verb: lobby.Lock})); err != nil {
			d.t.Errorf("the token %q: %v", each, err)
		}
	}
}
