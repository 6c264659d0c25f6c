package draw

import (
	"slices"
	"testing"

	tea "charm.land/bubbletea/v2"
)

func TestAFieldEditsWholeCharacters(t *testing.T) {
	const family = "👨\u200d👩\u200d👧"
	f := NewField("a"+family+"👍🏽b", 8, 64)
	for _, step := range []struct {
		key  tea.KeyPressMsg
		want string
	}{
		{tea.KeyPressMsg{Code: tea.KeyLeft}, "a" + family + "👍🏽|b"},
		{tea.KeyPressMsg{Code: tea.KeyBackspace}, "a" + family + "|b"},
		{tea.KeyPressMsg{Code: tea.KeyLeft}, "a|" + family + "b"},
		{tea.KeyPressMsg{Code: 'x', Text: "王"}, "a王|" + family + "b"},
		{tea.KeyPressMsg{Code: tea.KeyDelete}, "a王|b"},
		{tea.KeyPressMsg{Code: 'v', Mod: tea.ModCtrl}, "a王|b"},
		{tea.KeyPressMsg{Code: 'u', Mod: tea.ModCtrl}, "|b"},
	} {
		f.Press(step.key)
		if before, after := f.View(20); before+"|"+after != step.want {
			t.Fatalf("after %s it shows %q, want %q", step.key, before+"|"+after, step.want)
		}
	}
}

func TestAPasteIsOneHarmlessLineWithinTheLimits(t *testing.T) {
	for pasted, want := range map[string]string{
		"\t a\r\n\u00a0b\r\n": "a b", "a\x1b[m\u202e": "a[m?", "abcdefgh": "abcdef", "王王王王": "王王王",
	} {
		f := NewField("", 6, 10)
		f.Paste(pasted)
		if got, _ := f.View(20); got != want {
			t.Errorf("%q shows as %q, want %q", pasted, got, want)
		}
	}
}

func TestAFieldKeepsItsCursorInView(t *testing.T) {
	f := NewField("王伟 abc 王伟", 20, 64)
	for range 10 {
		for width := 1; width < 16; width++ {
			if before, after := f.View(width); Width(before+after) >= width {
				t.Fatalf("%q and %q leave no cell of %d for the cursor", before, after, width)
			}
		}
		f.Press(tea.KeyPressMsg{Code: tea.KeyLeft})
	}
}

func TestFlow(t *testing.T) {
	got := Flow([]string{"ab", Good("王"), "c", "far too wide", "d"}, 6)
	if want := []string{"ab  " + Good("王"), "c", "far too wide", "d"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
