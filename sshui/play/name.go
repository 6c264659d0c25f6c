package play

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
	"time"

	"sallyport/protocol"
	"sallyport/protocol/names"
)

// CleanName turns what a player asked for into a name that a server takes, or says why it cannot.
func CleanName(asked string) (string, error) {
	return names.Clean(strings.Join(strings.Fields(asked), " "))
}

// GuestName returns the name of a person who has chosen none. Scores and standings go by name, so it is always the same
// for them. It tells nothing about them to anybody who lacks the secret.
func GuestName(secret []byte, person string) string {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(person))
	return fmt.Sprintf("Guest-%06d", binary.BigEndian.Uint64(mac.Sum(nil))%1_000_000)
}

// nameHintTime is long enough for a newcomer to find their feet first.
const nameHintTime = 20 * time.Second

// naming is how far the player has got with choosing a name.
type naming struct {
	changing  string // the name that the player has asked to be rid of, until the room agrees
	hint      string // empty until a guest has been told how to choose a name
	hintUntil time.Duration
}

func (s *session) canRename() bool { return s.visit.has(protocol.FeaturePeople) && !s.replaying() }

// startRenaming only offers the login name, so that no slip of the fingers can send it.
func (s *session) startRenaming() {
	login, _ := CleanName(names.Cut(s.config.Login, names.MaxLength, names.MaxBytes)) // empty if it will not do
	s.open(noOverlay)
	s.startTyping(field{
		prompt: "Your name:", offer: login, maxLength: names.MaxLength, maxBytes: names.MaxBytes,
		submit: func(name string) {
			s.naming.changing = s.visit.name
			s.visit.control(protocol.ActionRename, name)
		},
	})
}

// followName takes the name that the room has just told.
func (s *session) followName() {
	n, name := &s.naming, s.visit.name
	hint := func(text string) {
		if s.config.Guest {
			n.hint, n.hintUntil = text, s.now()+nameHintTime
		}
	}
	switch {
	case n.changing != "" && n.changing != name:
		n.changing = ""
		hint("Next time, you can add --name.")
		if s.config.OnRename != nil {
			s.config.OnRename(name)
		}
	case n.hint == "" && s.canRename():
		hint("Press ctrl+n to choose a name.")
	}
}

// nameHint returns a guest's hint, or nil. It is one row, since a notice would cover the invite and its QR code.
func (s *session) nameHint() line {
	if s.scene.Now >= s.naming.hintUntil || s.overlay > scoreboardOverlay {
		return nil
	}
	whole := line{normal(" You are " + nameToShow(s.visit.name) + "."), bright(" " + s.naming.hint + " ")}
	if whole.width() > s.canvas.Width {
		return whole[1:]
	}
	return whole
}
