package console

import (
	"strings"

	"sallyport/protocol/lazy"
)

const hiddenLink = "The link is hidden: c copies it, * shows it."

func (c *console) hideAction() action {
	if c.hidden {
		return on(keyHide, "show[ codes and links]", func() { c.hidden = false }).helpOnly()
	}
	return on(keyHide, "hide[ codes and links]", func() {
		c.hidden = true
		c.showSuccess("Codes and links are hidden on every screen, until you press * again.")
	}).helpOnly()
}

// styleOrWord also matches escape codes, so that the last letter of a code is not taken for the start of a word.
var styleOrWord = lazy.Regexp(`\x1b\[[0-9;:]*m|[0-9A-Za-z]+`)

// ipAddress cannot match inside an escape code, since a code has neither dots nor two colons in a row.
var ipAddress = lazy.Regexp(`\d{1,3}(\.\d{1,3}){3}|[0-9a-f]{1,4}(:[0-9a-f]{1,4})*::`)

// masker returns a function that masks addresses and the codes of the visitor's rooms in a block, if they are hidden.
// It works on finished lines, since a code can turn up anywhere: in an error, or in what a player says. A link may be
// broken across lines, so each screen leaves its links out itself.
func (c *console) masker() func(block []string) []string {
	if !c.hidden {
		return func(block []string) []string { return block }
	}
	codes := map[string]bool{}
	for _, room := range c.lobby.Rooms(c.actor) {
		codes[room.Code] = private(room)
	}
	mask := func(word string) string {
		if codes[strings.ToUpper(word)] {
			return dots(word)
		}
		return word
	}
	return func(block []string) []string {
		return mapped(block, func(line string) string {
			return ipAddress().ReplaceAllStringFunc(styleOrWord().ReplaceAllStringFunc(line, mask), dots)
		})
	}
}

func dots(text string) string { return strings.Repeat("•", len(text)) }
