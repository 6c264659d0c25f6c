package lobby_test

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestARoomStaysApartLongerOnlyIfItIsSoonHeldUpAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newClockedRoom(t)
		secondsApartAfter := func(quickSeconds int) (seconds int) {
			r.play(quickSeconds)
			r.holdUp.Store(int64(20 * time.Millisecond))
			for r.play(1); r.HasOwnGoroutine(); r.play(1) {
				seconds++
			}
			return seconds
		}
		expect(t, "the first stay", secondsApartAfter(1), "5")
		expect(t, "the stay after a quick second", secondsApartAfter(1), "10")
		expect(t, "the stay after 50 quick seconds", secondsApartAfter(50), "20")
		expect(t, "the stay after a quick minute", secondsApartAfter(60), "5")
	})
}
