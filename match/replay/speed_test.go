package replay

import (
	"testing"
	"time"

	"sallyport/protocol"
)

func BenchmarkOpenTenMinutes(b *testing.B) {
	file := brawl(&modes[0], 10*time.Minute)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Open(file, modes); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkStepBackAtTheEndOfTenMinutes(b *testing.B) {
	r, err := Open(brawl(&modes[0], 10*time.Minute), modes)
	if err != nil {
		b.Fatal(err)
	}
	show := r.Show("ann", func([]byte) {})
	for b.Loop() {
		_ = show.Control(protocol.ActionSeek, "0")
		_ = show.Control(protocol.ActionSeek, "595000")
		show.Seek(time.Minute)
		show.Step()
	}
}
