package matchroom

import (
	"net/netip"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/secrets"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/protocol/names"
)

const (
	// nameMemory is how long a name alone brings back the score of a player who has left.
	nameMemory = time.Minute
	// maxAbsent is how many people who have left are remembered, for their tokens: as many as the room holds.
	maxAbsent = protocol.MaxSeats + maxSpectators
)

// A person is somebody whom the room knows, whether they are in it now or have left. A bot is a person too, where
// nothing says otherwise. Results go by the Member's ID, which outlasts a rename, a rejoin and a restart.
type person struct {
	match.Member
	peer.Client              // of their latest connection
	tokenHash   secrets.Hash // of their seat token
	nameKey     string
	helloName   string // the name that they came with, which their client may well send again

	owner        bool
	seatedAt     time.Time
	lineOrder    int // the lowest is first in line for a seat; 0 for somebody who is not in line
	ready, muted bool
	teamChoice   teamChoice
	vote         string        // for the next arena
	chatRate     *rate.Limiter // nil until their first line
	lastPlace    lastPlace
	borrowedID   bool // they got their ID by name, and give it up when the holder of the token comes back
	claim        scoreClaim

	// These fields are set once the person has left.
	gone         bool
	leftAt       time.Time
	leftWatching bool
	scoreClaimed bool // somebody has had their score back by name
	awaited      bool // they were there when the last process ended
}

// A scoreClaim is the score that somebody without a token has got by their name alone. They keep it until the holder of
// the token comes back.
type scoreClaim struct {
	from  *person
	place lastPlace
}

func (p *person) seated() bool { return p.Seat() != protocol.NoSeat }

// everybody returns the people in the room, and then the people who have left.
func (r *Room) everybody() []*person { return slices.Concat(r.people, r.absent) }

// count returns how many of the people match.
func count(people []*person, matches func(*person) bool) (n int) {
	for _, p := range people {
		if matches(p) {
			n++
		}
	}
	return n
}

// find returns the first of the people who matches, or nil.
func find(people []*person, matches func(*person) bool) *person {
	if i := slices.IndexFunc(people, matches); i >= 0 {
		return people[i]
	}
	return nil
}

// HasSeatToken implements room.Kind.
func (r *Room) HasSeatToken(token []byte) bool { return r.holder(token) != nil }

// holder returns whoever has a seat token, in the room or not, or nil.
func (r *Room) holder(token []byte) *person {
	hash := secrets.HashOf(token)
	return find(r.everybody(), func(p *person) bool { return p.tokenHash == hash })
}

func (p *person) from(at netip.Addr) bool { return address.Key(p.Address) == address.Key(at) }

// newcomer returns the person who has come without a seat token. If somebody of the same name has left from the same
// address, the newcomer is taken to be that person, but gets none of that person's rights.
func (r *Room) newcomer(at netip.Addr, hello protocol.Hello) *person {
	p := &person{lastPlace: lastPlace{seat: protocol.NoSeat}, owner: r.Shell.IsHostToken(hello.Token)}
	p.Token, p.Name = r.Secrets.Token(), allowedName(string(hello.Name))
	p.tokenHash = secrets.HashOf(p.Token[:])
	if len(hello.Token) > 0 && !p.owner && r.private() {
		_ = r.Shell.WrongToken(at) // the guess counts, but the right code is enough to join
	}
	p.helloName = p.Name
	if past := r.lastCalled(p.Name, at); past != nil {
		p.ID, p.borrowedID = past.ID, true
	}
	for _, past := range r.absent {
		if !past.from(at) || !names.Same(past.Name, p.Name) && past.ID != p.ID {
			continue
		}
		p.muted, p.chatRate = past.muted, past.chatRate // or dropping the token would escape the mute and the rate
		if !past.scoreClaimed && r.now().Sub(past.leftAt) < nameMemory {
			p.lastPlace.score, p.lastPlace.match = past.lastPlace.score, past.lastPlace.match
			p.claim, past.scoreClaimed, past.awaited = scoreClaim{past, past.lastPlace}, true, false
		}
	}
	if namesake := r.named(p.Name); namesake != nil && namesake.muted && namesake.from(at) {
		p.muted = true // a second tab, or a connection that has died without a word
	}
	if p.ID == 0 {
		p.ID = r.forgottenID(p.Name)
	}
	if p.ID == 0 {
		p.ID = r.newID()
	}
	p.Name = r.uniqueName(p.Name)
	return p
}

// lastCalled returns whom a newcomer is taken for, or nil: the last to leave who had the name or, failing that, who
// came with it. That person must have come from the same address, unless they are long gone.
func (r *Room) lastCalled(name string, at netip.Addr) (found *person) {
	for _, past := range slices.Backward(r.absent) {
		switch {
		case !r.longGone(past) && !past.from(at) || r.present(past.ID) != nil:
		case names.Same(past.Name, name):
			return past
		case found == nil && names.Same(past.helloName, name):
			found = past
		}
	}
	return found
}

// passesFor reports whether p may be the same person as other, under another token. If p's address has been
// forgotten, the name has to do.
func (p *person) passesFor(other *person) bool {
	return p == other || p.nameKey == other.nameKey && (p.from(other.Address) || p.gone && !p.Address.IsValid())
}

// forgottenID returns the ID of a name's row in the standings, if the room has forgotten that person, and otherwise 0.
func (r *Room) forgottenID(name string) uint16 {
	for _, row := range r.standings {
		if names.Same(row.Name, name) && !r.knows(row.ID) {
			return row.ID
		}
	}
	return 0
}

func (r *Room) present(id uint16) *person {
	return find(r.people, func(p *person) bool { return p.ID == id })
}

func (r *Room) knows(id uint16) bool {
	return slices.ContainsFunc(slices.Concat(r.people, r.absent, r.bots[:]), func(p *person) bool {
		return p != nil && p.ID == id
	})
}

func (r *Room) newID() uint16 {
	for {
		r.lastID++
		if r.lastID != 0 && !r.knows(r.lastID) && r.standings.find(r.lastID) < 0 {
			return r.lastID
		}
	}
}

// reclaim takes back the ID, the score and the name of somebody who returns with their token, from whoever has them.
func (r *Room) reclaim(back *person) {
	for _, p := range r.people {
		if p.claim.from != back {
			continue
		}
		taken, has := r.scoreFrom(p.claim.place), r.scoreFrom(r.placeOf(p))
		p.lastPlace.score = match.Score{Points: has.Points - taken.Points, Deaths: has.Deaths - taken.Deaths}
		p.claim = scoreClaim{}
		// In a game of rounds the score is a place in the round, which the game itself hands back.
		if p.seated() && taken != (match.Score{}) && !r.match.Settings().Mode.Rounds {
			r.match.Rescore(&p.Member, p.lastPlace.score)
		}
	}
	if borrower := r.present(back.ID); borrower != nil {
		if back.borrowedID {
			borrower = back
		}
		borrower.ID, borrower.borrowedID = r.newID(), false
	}
	switch namesake := r.named(back.Name); {
	case namesake == nil:
	case !names.Same(namesake.Name, back.Name): // the name is only the other person's alias
		back.Name = r.uniqueName(back.Name)
	default:
		r.rename(namesake, r.uniqueName(namesake.Name))
		namesake.Notify(protocol.NoticeServer, "The player who had your name first is back, so yours has changed.")
	}
	r.standings = r.standings.renamed(back.ID, back.Name)
}

// remember adds p to the absent. To make space it forgets the earliest person from the address with the most absent
// people, so that coming and going costs nobody else their token.
func (r *Room) remember(p *person) {
	if len(r.absent) == maxAbsent {
		counts, earliest := map[netip.Prefix]int{}, 0
		for _, other := range r.absent {
			counts[address.Key(other.Address)]++
		}
		for i, other := range r.absent {
			if counts[address.Key(other.Address)] > counts[address.Key(r.absent[earliest].Address)] {
				earliest = i
			}
		}
		r.absent[earliest].claim = scoreClaim{} // or a chain of claims would keep them all in memory
		r.absent = slices.Delete(r.absent, earliest, earliest+1)
	}
	r.absent = append(r.absent, p)
}

// expire takes those who are long gone out of the view. The open match forgets them altogether, since strangers have no
// seat to come back to.
func (r *Room) expire() {
	if !r.private() {
		r.absent = slices.DeleteFunc(r.absent, r.longGone)
	}
	if !r.leftSince.IsZero() && r.now().Sub(r.leftSince) >= record.VisitorAddressLife {
		r.Publish()
	}
}

// longGone reports whether somebody left so long ago that their address is stored no more.
func (r *Room) longGone(p *person) bool {
	return p.gone && r.now().Sub(p.leftAt) >= record.VisitorAddressLife
}
