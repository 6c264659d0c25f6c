package meter

import (
	"testing"
	"time"

	"sallyport/protocol"
)

func TestALateTickIsToldOfForTenSecondsIfItCanBeFelt(t *testing.T) {
	for lag, seconds := range map[time.Duration]int{30 * time.Millisecond: 0, 80 * time.Millisecond: 10} {
		var m Lag
		m.Observe(lag)
		told := 0
		for range 20 * protocol.TickRate {
			m.Observe(time.Millisecond)
			if m.behind.Load() == int64(lag) {
				told++
			}
		}
		if told != seconds*protocol.TickRate {
			t.Errorf("a lag of %v was told of for %d ticks", lag, told)
		}
	}
}
