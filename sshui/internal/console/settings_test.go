package console

import (
	"slices"
	"strings"
	"testing"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/pong"
	pongbot "sallyport/match/pong/bot"
	"sallyport/protocol"
)

func withPong(c *lobby.Config) {
	mode := pong.Mode(arenas.Builtin())
	mode.Bot = pongbot.New
	c.Modes = append(c.Modes, mode)
}

// A room on another node may play an arena, or a mode, that this node lacks.
func TestTheArenaPickerOpensOnAnArenaThatIsNotOffered(t *testing.T) {
	for mode, first := range map[string]string{"deathmatch": "courtyard", "chess": "moon"} {
		b := newBench(t, guest)
		b.typed("n")
		screen := b.top().(*roomScreen)
		status := *screen.status
		status.Mode, status.Arena = mode, "moon"
		screen.status = &status
		picker := newArenaScreen(screen)
		if lines := picker.view(80, 20); len(lines) != 20 || picker.current().Name != first {
			t.Errorf("%s: %s is chosen, in %d lines", mode, picker.current().Name, len(lines))
		}
	}
}

// labels returns the labels of the dialog on top, and checks that they are drawn.
func (b *bench) labels(t *testing.T) []string {
	t.Helper()
	labels := mapped(b.top().(*dialog).rows, func(r *row) string { return r.label })
	for _, label := range labels {
		b.expect(t, `│ [▸ ] `+label+` `)
	}
	return labels
}

func TestTheFormsHaveARowForEachSetting(t *testing.T) {
	want := mapped(lobby.SettingsTable(nil, nil), func(s protocol.Setting) string { return s.Title() })
	slices.Sort(want)
	b := newBench(t, guest)
	b.typed("N")
	if got := b.labels(t); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("a new room has %q, want %q", got, want)
	}
	b.typed("\rm")
	got := append(b.labels(t), "Arena") // which has its own screen
	b.typed("\x1bb")
	got = append(got, b.labels(t)...)
	if !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("a room has %q, want %q", got, want)
	}
}

func TestTheFormsFollowTheModeThatIsChosen(t *testing.T) {
	const warning = `The mode pong ignores the setting frags\.`
	b := newBench(t, guest, withPong)
	court := b.lobby.Modes()[1].Arenas[0].Name
	b.typed("Nl")
	b.expect(t, `(?s)\[pong\].*Arena +\[`+court+`\].*`+warning)
	b.typed("\r")
	if status := b.top().(*roomScreen).status; status.Mode != "pong" || status.Arena != court {
		t.Errorf("the room is %+v", status)
	}
	b.typed("m")
	b.expect(t, warning)
}

func TestANewRoomFitsItsSize(t *testing.T) {
	b := newBench(t, guest)
	b.typed("N")
	b.expect(t, `(?s)\[bazaar\].*easy \[normal\] hard.*Warmup +\[on\]`)
	for _, step := range []struct{ keys, arena string }{
		{"jjllll", "courtyard"}, {"l", "bazaar"}, {"kh", "courtyard"}, {"jl", "courtyard"}, // an arena that was picked stays
	} {
		b.typed(step.keys)
		b.expect(t, `\[`+step.arena+`\]`)
	}
	b.typed("\x1bn")
	b.expect(t, `deathmatch on bazaar`)
}

func TestPongHasItsOwnLegendAndACourtInItsPreview(t *testing.T) {
	b := newBench(t, guest, withPong)
	b.typed("Nl\rv")
	b.expect(t, `─ • ball  ● bumper ─`)
	b.typed("a")
	b.expect(t, `(?s)█▀ +█{6} +▀█.*█ +• +█`)
}

func TestAModesOwnSettingsAreInTheFormsAndBotsAreNotOfferedWithoutAny(t *testing.T) {
	b := newBench(t, guest, func(c *lobby.Config) {
		c.Modes[0].Bot, c.Modes[0].Settings = nil, []match.Setting{{Name: "gravity", Choices: []string{"moon", "earth"}}}
	})
	b.typed("N")
	if !strings.Contains(b.text(), "Gravity") || strings.Contains(b.text(), "Bots") {
		t.Errorf("the form is\n%s", b.text())
	}
	b.typed("\rb")
	b.expect(t, "has no bots")
	b.typed("m")
	b.expect(t, `Gravity +\[moon\]`)
}
