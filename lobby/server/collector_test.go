package server

import "testing"

func TestConsolesLetTheHeapGrowByABoundedAmount(t *testing.T) {
	const mb = 1 << 20
	for _, c := range []struct{ consoles, liveBytes, want int }{
		{0, 0, 25}, {0, 3 * mb, 25}, {1, 4 * mb, 75}, {20, 20 * mb, 225}, {256, 48 * mb, 125}, {256, 1000 * mb, 25},
	} {
		if got := gcPercent(c.consoles, c.liveBytes); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
