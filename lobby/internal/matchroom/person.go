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
	// maxAbsent is how many of those who left are remembered, for their tokens: every seat and spectator once.
	maxAbsent = protocol.MaxSeats + maxSpectators
)

// A person is somebody whom the room knows, whether they are in it now or have left. A bot is a person too, where
// nothing says otherwise. Results go by the Member's ID, which outlasts a rename, a rejoin and a restart.
type person struct {
	match.Member
	peer.Client              // of their latest connection
	tokenHash   secrets.Hash // of their seat token
	nameKey     string

	owner        bool
	seatedAt     time.Time
	ticket       int // the lowest is first in line for a seat; 0 for somebody who is not in line
	ready, muted bool
	teamChoice   teamChoice
	vote         string        // for the next arena
	chatRate     *rate.Limiter // nil until their first line
	lastPlace    lastPlace
	claim        nameClaim

	// Of somebody who has left.
	gone         bool
	leftAt       time.Time
	leftWatching bool
	scoreClaimed bool // somebody has had their score back by name
	awaited      bool // they were there when the last process ended
}

// A nameClaim is what somebody who came without a token has taken over by their name alone: another's ID, and perhaps
// that person's score. They keep both until the holder of the token comes back.
type nameClaim struct {
	from  *person
	place lastPlace
}

// HasSeatToken reports whether token was given to somebody who is, or was, in the room.
func (r *Room) HasSeatToken(token []byte) bool { return r.holder(token) != nil }

// holder returns whoever has a seat token, in the room or not, or nil.
func (r *Room) holder(token []byte) *person {
	hash := secrets.HashOf(token)
	for _, p := range slices.Concat(r.people, r.absent) {
		if p.tokenHash == hash {
			return p
		}
	}
	return nil
}

func (p *person) from(at netip.Addr) bool { return address.Key(p.Address) == address.Key(at) }

// newcomer returns the person who has come without a seat token. If somebody of the same name has left from the same
// address, they are taken to be that person, but get none of that person's rights.
func (r *Room) newcomer(at netip.Addr, hello protocol.Hello) *person {
	p := &person{lastPlace: lastPlace{seat: protocol.NoSeat}, owner: r.Shell.IsHostToken(hello.Token)}
	p.Token, p.Name = r.Secrets.Token(), allowedName(string(hello.Name))
	p.tokenHash = secrets.HashOf(p.Token[:])
	if len(hello.Token) > 0 && !p.owner && r.private() {
		_ = r.Shell.WrongToken(at) // counted, but the code was right, and that is enough to join
	}
	for _, past := range r.absent {
		if !names.Same(past.Name, p.Name) || past.Address.IsValid() && !past.from(at) {
			continue
		}
		p.ID, p.claim.from = past.ID, past
		if !past.from(at) { // their address has been forgotten
			continue
		}
		p.muted, p.chatRate = past.muted, past.chatRate // or dropping the token would be a way out of both
		if !past.scoreClaimed && r.now().Sub(past.leftAt) < nameMemory {
			p.lastPlace.score, p.lastPlace.match, p.claim.place = past.lastPlace.score, past.lastPlace.match, past.lastPlace
			past.scoreClaimed, past.awaited = true, false
		}
	}
	if twin := r.named(p.Name); twin != nil && twin.muted && twin.from(at) {
		p.muted = true // a second tab, or a connection that has died without a word
	}
	if p.ID == 0 {
		p.ID = r.forgottenID(p.Name)
	}
	if p.ID == 0 || r.present(p.ID) != nil {
		p.ID = r.newID()
	}
	p.Name = r.uniqueName(p.Name)
	return p
}

// forgottenID returns the ID of somebody with a name of whom only a row in the standings is left, or 0.
func (r *Room) forgottenID(name string) uint16 {
	for _, row := range r.standings {
		if names.Same(row.Name, name) && !r.knows(row.ID) {
			return row.ID
		}
	}
	return 0
}

func (r *Room) present(id uint16) *person {
	if i := slices.IndexFunc(r.people, func(p *person) bool { return p.ID == id }); i >= 0 {
		return r.people[i]
	}
	return nil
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
		p.ID, p.claim = r.newID(), nameClaim{}
		// In a game of rounds the score is a place in the round, which the game itself hands back.
		if p.Seat() != protocol.NoSeat && taken != (match.Score{}) && !r.match.Settings().Mode.Rounds {
			r.match.Rescore(&p.Member, p.lastPlace.score)
		}
	}
	if r.present(back.ID) != nil { // it was back who had taken the ID by name
		back.ID, back.claim = r.newID(), nameClaim{}
	}
	switch namesake := r.named(back.Name); {
	case namesake == nil:
	case !names.Same(namesake.Name, back.Name): // it is only their alias
		back.Name = r.uniqueName(back.Name)
	default:
		r.rename(namesake, r.uniqueName(namesake.Name))
		namesake.Notify(protocol.NoticeServer, "The player who had your name first is back, so yours has changed.")
	}
}

// remember adds p to the absent. To make space it forgets the earliest from the address that has the most, so that
// coming and going costs nobody else their token.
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
		r.absent[earliest].claim = nameClaim{} // or a chain of claims would keep them all in memory
		r.absent = slices.Delete(r.absent, earliest, earliest+1)
	}
	r.absent = append(r.absent, p)
}

// longGone reports whether somebody left so long ago that their address is stored no more.
func (r *Room) longGone(p *person) bool {
	return p.gone && r.now().Sub(p.leftAt) >= record.VisitorAddressLife
}
