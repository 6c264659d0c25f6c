package delay

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestALineKeepsOrderAndDelay(t *testing.T) {
	var l Line
	next := 0
	for now := range time.Duration(1000) {
		if now < 200 {
			l.Put(now+50+rand.N[time.Duration](31), []byte{byte(now), 0, 0}[:1+now%3])
		}
		for msg, due, ok := l.Take(now); ok; msg, due, ok = l.Take(now) {
			if held := int(due) - next; int(msg[0]) != next || len(msg) != 1+next%3 || held < 50 || held > 80 || due != now {
				t.Fatalf("message %d came as %v, due at %d, at %d", next, msg, due, now)
			}
			next++
		}
	}
	if next != 200 || l.Len() != 0 {
		t.Errorf("%d of 200 came, and %d are left", next, l.Len())
	}
}
