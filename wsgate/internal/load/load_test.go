package load

import (
	"testing"
	"time"
)

func TestSpread(t *testing.T) {
	h := histogram{}
	for ms := range 200 {
		h.add(time.Duration(ms+1)*time.Millisecond + 320*time.Microsecond)
	}
	if got := h.spread(); got != (Spread{Median: 100.3, P99: 198.3, Max: 200.3}) {
		t.Errorf("got %+v", got)
	}
}
