package console

import (
	"testing"

	"github.com/charmbracelet/x/ansi"

	"sallyport/lobby"
)

func TestAnOperatorSeesRefusalsByReason(t *testing.T) {
	b := newBench(t, lobby.Actor{ID: "operator", Operator: true})
	for _, reason := range []string{"flood", "origin", "origin"} {
		b.lobby.CountRefusal(reason)
	}
	b.poll()
	b.expect(t, `refused  2 origin  1 flood`)
}

func TestRefusalsThatDoNotFitAreSummedUp(t *testing.T) {
	counts := map[string]int{"flood": 30, "malformed": 4, "address-limit": 4}
	for width, want := range map[int]string{
		47: "refused  30 flood  4 address-limit  4 malformed",
		46: "refused  30 flood  4 address-limit  4 other",
		30: "refused  30 flood  8 other",
		0:  "refused  38 other",
	} {
		if got := ansi.Strip(refusalsLine(counts, width)); got != want {
			t.Errorf("in %d columns: %q, want %q", width, got, want)
		}
	}
}

func TestEveryStateFitsTheLists(t *testing.T) {
	for _, actor := range []lobby.Actor{guest, operator} {
		newEvening(t, actor, "ann").press("\x1b", `○ gathering `)
	}
}
