package draw

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"sallyport/protocol"
)

// The colours are mid-tones of the 256-colour cube, each with a contrast of at least 3:1 on both black and white. So
// nobody has to ask for the background, which not every terminal tells.
const (
	orange ansi.IndexedColor = 166
	green  ansi.IndexedColor = 29
	amber  ansi.IndexedColor = 136
	red    ansi.IndexedColor = 167
	blue   ansi.IndexedColor = 32
	grey   ansi.IndexedColor = 244
	purple ansi.IndexedColor = 134
	teal   ansi.IndexedColor = 30
	pink   ansi.IndexedColor = 162
	olive  ansi.IndexedColor = 64

	// A theme changes the first sixteen colours, but not these two.
	black ansi.IndexedColor = 16
	white ansi.IndexedColor = 231
)

// A Style wraps text that has no style yet. It lays nothing out, so it is cheap enough for every cell of a live screen.
type Style func(text string) string

// The styles, by what they mean. A style only stresses what the text already says.
var (
	Strong = styled(ansi.Style{}.Bold())
	Quiet  = styled(ink(grey))
	Accent = styled(ink(orange).Bold())
	Badge  = styled(ink(orange).Bold().Reverse(true))
	Good   = styled(ink(green))
	Warn   = styled(ink(amber))
	Bad    = styled(ink(red))
	Link   = styled(ink(blue))
	Cursor = styled(ansi.Style{}.Reverse(true))

	paper = styled(ink(white).BackgroundColor(black))
	seats = [...]ansi.IndexedColor{orange, blue, green, purple, amber, teal, pink, olive}
	teams = [...]ansi.IndexedColor{red, blue, amber, green}
)

func ink(colour ansi.IndexedColor) ansi.Style { return ansi.Style{}.ForegroundColor(colour) }

func styled(style ansi.Style) Style {
	start := style.String()
	return func(text string) string { return start + text + ansi.ResetStyle }
}

// Colored returns the style of one of the 256 colours.
func Colored(n uint8) Style { return styled(ink(ansi.IndexedColor(n))) }

// Unstyled is the Style that changes nothing.
func Unstyled(text string) string { return text }

// TeamShapes tell the teams apart without colour. The page has the same shapes.
var TeamShapes = [protocol.MaxTeams]string{"▲", "●", "■", "◆"}

// Tint returns text in the nth of eight colours that are easy to tell apart.
func Tint(n int, text string) string { return ink(seats[n%len(seats)]).Styled(text) }

// Token is Tint for something that has to stand out, with or without colour.
func Token(n int, text string) string {
	return ink(seats[n%len(seats)]).Bold().Reverse(true).Styled(text)
}

// TeamTint returns text in the colour of the nth team.
func TeamTint(n int, text string) string { return ink(teams[n%len(teams)]).Styled(text) }

// TeamToken is Token for a team. Every second team is underlined and not filled, which shows without colour.
func TeamToken(n int, text string) string {
	style := ink(teams[n%len(teams)]).Bold()
	if n%2 == 1 {
		return style.Underline(true).Styled(text)
	}
	return style.Reverse(true).Styled(text)
}

// Faded returns a block in one quiet colour, to stand behind another.
func Faded(block []string) []string {
	faded := make([]string, len(block))
	for i, line := range block {
		faded[i] = Quiet(ansi.Strip(line))
	}
	return faded
}

// Paragraph wraps text, and styles each of its lines.
func Paragraph(text string, style Style, width int) []string {
	lines := Wrap(text, width)
	for i, line := range lines {
		lines[i] = style(strings.TrimRight(line, " "))
	}
	return lines
}
