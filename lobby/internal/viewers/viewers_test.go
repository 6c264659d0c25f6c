package viewers

import (
	"net/netip"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"sallyport/lobby/internal/peer"
	"sallyport/protocol"
)

func TestAnAddressThatKeepsSeekingHasItsShareAndDelaysNobodyMuch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const step = 10 * time.Millisecond
		vs := New(Config{})
		// seek plays a viewer until its seek has had so many steps, or for a minute.
		seek := func(from string, steps int) (done int) {
			v := &viewer{Client: peer.Client{Conn: peer.Conn{Address: netip.MustParseAddr(from)}}}
			for end, beat := time.Now().Add(time.Minute), time.Tick(protocol.TickDuration); done < steps; {
				if (<-beat).After(end) {
					break
				}
				vs.costly(v, func() { time.Sleep(step); done++ })
			}
			return done
		}
		var seekers sync.WaitGroup
		var taken [maxPerAddress]int
		for i := range taken {
			seekers.Go(func() { taken[i] = seek("192.0.2.1", 1<<30) })
		}
		began := time.Now()
		seek("192.0.2.2", 20)
		if time.Since(began) > 21*(maxPerAddress+1)*step {
			t.Errorf("another's seek took %v", time.Since(began))
		}
		seekers.Wait()
		used := time.Duration(taken[0]+taken[1]+taken[2]+taken[3]) * step
		if want := workBurst + time.Minute/workShare; (used - want).Abs() > 10*step {
			t.Errorf("the address had a core for %v of a minute, want %v", used, want)
		}
	})
}

func TestAViewerWhoseGameHangsHoldsUpNeitherTheOthersNorTheStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		vs, began, release := New(Config{}), time.Now(), make(chan struct{})
		defer close(release)
		vs.running.Go(func() { vs.costly(new(viewer), func() { <-release }) })
		synctest.Wait()
		served := false
		vs.costly(new(viewer), func() { served = true })
		vs.Close()
		if !served || time.Since(began) != maxTurn+maxLeaving {
			t.Errorf("the other was served: %v, and all took %v", served, time.Since(began))
		}
	})
}
