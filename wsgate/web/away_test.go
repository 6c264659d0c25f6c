package web_test

import (
	"fmt"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/tools/browser"
	"sallyport/tools/simnet"
)

// phone lets a test hide the page, and stands in for the wake lock, which a browser without a screen refuses.
const phone = `{
	let hidden = false;
	Object.defineProperty(document, 'hidden', { get: () => hidden });
	window.locks = [];
	window.locksHeld = () => locks.filter(({ released }) => !released).length;
	window.setHidden = (now) => {
		hidden = now;
		if (hidden) for (const lock of locks) lock.release();
		document.dispatchEvent(new Event('visibilitychange'));
	};
	Object.defineProperty(navigator, 'wakeLock', { configurable: true, value: { async request(kind) {
		if (kind !== 'screen' || hidden || window.refusesLock) throw new DOMException('Refused', 'NotAllowedError');
		locks.push({ released: false, async release() { this.released = true; } });
		return locks.at(-1);
	} } });
}`

func TestTheScreenStaysOnInARoom(t *testing.T) {
	t.Parallel()
	chromium := browser.Start(t)
	l, url := serveAlley(t)
	created, err := l.Create(operator, lobby.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	open := func(scripts ...string) *browser.Page {
		page := chromium.Open(t, url+"/room/"+created.Code, append([]string{blind, phone}, scripts...)...)
		page.Resize(480, 480)
		page.Type("#name", "ann")
		if browser.Eval[int](page, "locks.length") > 0 {
			t.Error("the start screen took a lock")
		}
		page.Click("#play")
		page.Wait("sallyport.self")
		return page
	}
	open("delete navigator.wakeLock").Go("about:blank") // any error in a page fails the test

	page := open("window.refusesLock = true")
	browser.Eval[any](page, "(refusesLock = false, document.dispatchEvent(new Event('pointerup')))")
	page.Wait("locksHeld() === 1")
	browser.Eval[any](page, "(setHidden(true), setHidden(false), document.dispatchEvent(new Event('pointerup')))")
	page.Wait("locksHeld() === 1 && locks.length === 2")

	room, err := l.Find(operator, created.Code)
	if err == nil {
		err = simnet.Err(room.Do(operator, lobby.Action{Verb: lobby.Close}))
	}
	if err != nil {
		t.Fatal(err)
	}
	page.Wait("sallyport.phase === 'ended' && locksHeld() === 0")
}

func TestAPageThatWasLeftRejoinsByItself(t *testing.T) {
	t.Parallel()
	chromium := browser.Start(t)
	// Each leaves the page, whose socket then ends, for some time.
	for name, leave := range map[string]func(*rig, time.Duration){
		"off the network": func(r *rig, away time.Duration) {
			r.dropSocket()
			r.pass(away)
		},
		"frozen": func(r *rig, away time.Duration) {
			r.do("simulation.frozen = true")
			r.dropSocket()
			r.pass(away)
		},
		"frozen between two tries": func(r *rig, away time.Duration) {
			r.dropSocket()
			r.skim(10 * time.Second)
			r.do("simulation.frozen = true")
			r.pass(away)
		},
	} {
		for _, away := range []time.Duration{70 * time.Second, 10 * time.Minute} {
			t.Run(fmt.Sprint(name, " for ", away), func(t *testing.T) {
				r := openRig(t, chromium, playing(hall()), "/play/", blind, phone)
				const token = "sessionStorage[`sallyport ${location.origin} OPEN seat token`]"
				r.settle()
				before := browser.Eval[string](r.Page, token)
				r.do("simulation.hidden = true, setHidden(true)")
				leave(r, away)
				if tries := len(r.links); tries > 40 {
					t.Errorf("out of sight, the page tried %d times", tries)
				}

				r.do("simulation.hidden = simulation.frozen = false, setHidden(false)")
				r.skim(2 * time.Second) // a phone's network comes back a little later
				r.offline = false
				r.until(4*time.Second, "sallyport.self")
				if after := browser.Eval[string](r.Page, token); before == "" || after != before {
					t.Errorf("left with the token %q, and came back with %q", before, after)
				}
			})
		}
	}
}

// dropSocket closes the page's socket, and makes new ones fail. The server hears nothing more.
func (r *rig) dropSocket() {
	r.offline = true
	r.link().StallDown(time.Hour)
	r.arrivals = append(r.arrivals, arrival{Socket: len(r.links) - 1, Event: "close"})
}

// pass is a faster skim, for when the page has no connection.
func (r *rig) pass(d time.Duration) {
	const stride = 5 * time.Second
	for range d / stride {
		r.step(int(stride / time.Second * protocol.TickRate))
	}
}
