package games

import (
	"cmp"
	"slices"

	"sallyport/lobby/address"
	"sallyport/sshui/internal/sshd"
	"sallyport/sshui/play"
)

// maxChosenNames is how many names are remembered. The oldest is forgotten first.
const maxChosenNames = 1024

// A chosenName is a name that a person took in a room. They come back to that room under it, since the name brings
// their score back. Other rooms have other people, and are not shown it.
type chosenName struct{ person, code, name string }

// personOf returns a key that stays the same when a visitor connects again, and differs between two people who share an
// address.
func personOf(session *sshd.Session) string {
	return cmp.Or(session.Fingerprint, address.Key(session.Address).String()+" "+session.User)
}

func (r *Runner) guestName(session *sshd.Session) string {
	return play.GuestName(r.NameSecret, personOf(session))
}

// defaultName returns the name of a visitor who has not asked for a name.
func (r *Runner) defaultName(session *sshd.Session, code string) string {
	person := personOf(session)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, chosen := range r.chosenNames {
		if chosen.person == person && chosen.code == code {
			return chosen.name
		}
	}
	return r.guestName(session)
}

func (r *Runner) rememberName(session *sshd.Session, code, name string) {
	person := personOf(session)
	r.mu.Lock()
	defer r.mu.Unlock()
	replaced := func(c chosenName) bool { return c.person == person && c.code == code }
	r.chosenNames = slices.DeleteFunc(r.chosenNames, replaced)
	r.chosenNames = append(r.chosenNames[max(len(r.chosenNames)-maxChosenNames+1, 0):], chosenName{person, code, name})
}
