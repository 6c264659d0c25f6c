package draw

import (
	"fmt"
	"io"
	"testing"
)

// BenchmarkPaint paints a table of 120 x 40 in which a number changes in every row.
func BenchmarkPaint(b *testing.B) {
	var frames [2][]string
	for i := range frames {
		var rows []string
		for y := range 38 {
			rows = append(rows, Token(y, "3")+" "+Fit(Tint(y, "somebody"), 40)+Good(fmt.Sprint(y*7+i))+Quiet("  ms ▁▂▃"))
		}
		frames[i] = Panel("Players", "", rows, 120, 40)
	}
	painter := NewPainter(io.Discard)
	for i := 0; b.Loop(); i++ {
		painter.Paint(frames[i%2])
	}
}
