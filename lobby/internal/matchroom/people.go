package matchroom

import (
	"net/netip"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/room"
	"sallyport/lobby/internal/secrets"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/protocol/names"
)

const (
	// nameMemory is how long a name alone brings back the score of a player who has left.
	nameMemory = time.Minute
	// maxDeparted is how many of those who left are remembered, for their tokens: every seat and spectator once.
	maxDeparted = protocol.MaxSeats + maxSpectators
)

// A person is a member of the match, with the connection behind it. A bot is one too, where nothing says otherwise.
type person struct {
	match.Member
	peer.Client
	standing
	tokenHash secrets.Hash // of its seat token
	lastPlace lastPlace
	loan      loan
	key       string // of its name
	hasPeople bool   // this connection has been sent that message
	gone      bool
}

// standing is what a token brings back, besides the seat and the score.
type standing struct {
	id           uint16
	owner        bool
	seatedAt     time.Time
	ticket       int // the lowest is first in line for a seat; 0 for somebody who is not in line
	ready, muted bool
	tie          tie
	vote         string        // for the next arena
	lines        *rate.Limiter // of chat; nil until the first
}

// A loan is a score that somebody has had back by their name alone. It stays the token's.
type loan struct {
	from secrets.Hash
	lastPlace
}

// A departure is what is kept of somebody who has left.
type departure struct {
	standing
	token secrets.Hash
	name  string
	lastPlace
	at           time.Time
	address      netip.Prefix
	watched      bool // had no seat by then
	scoreClaimed bool // somebody has had the score back by name
	awaited      bool // was there when the last process ended
}

// HasSeatToken reports whether token was given to somebody who is, or was, in the room.
func (r *Room) HasSeatToken(token []byte) bool {
	return r.holder(token) != nil || r.departureOf(token) >= 0
}

func (r *Room) holder(token []byte) *person {
	for _, p := range r.people {
		if secrets.IsToken(p.Token, token) {
			return p
		}
	}
	return nil
}

func (r *Room) departureOf(token []byte) int {
	hash := secrets.HashOf(token)
	return slices.IndexFunc(r.departed, func(d departure) bool { return d.token == hash })
}

// Admit lets in a client that has said Hello, or says why not. Once it is in, the room ends the connection. The room's
// maker is warned of the settings that its mode ignores.
func (r *Room) Admit(c peer.Conn, hello protocol.Hello, watch, maker bool) *protocol.Refusal {
	p := &person{Client: peer.NewClient(c, r.now())}
	p.To = c.Peer
	if refusal := r.barsToken(hello.Token, c.Address); refusal != nil {
		return refusal
	}
	old := r.holder(hello.Token)
	if old != nil && watch != (old.Seat() == protocol.NoSeat) {
		r.leave(old, room.ErrReplaced) // it comes back by the other way in, and is let in by that way's rules
		old = nil
	}
	if old != nil {
		r.replace(old, p)
	} else if refusal := r.join(p, hello, watch); refusal != nil {
		return refusal
	}
	p.tokenHash = secrets.HashOf(p.Token[:])
	p.SetWatching(p.Seat() == protocol.NoSeat)
	r.Shell.Used()
	r.roll.stale, r.deserted = true, false
	told := r.announced
	if !r.announce() {
		p.Peer.Send(r.roomMessage())
	}
	if r.announced.rules == told.rules {
		p.Peer.Send(r.settingsMessage())
	}
	if p.owner {
		r.sendOwner(p)
	}
	if !watch && p.Seat() == protocol.NoSeat {
		r.joinLine(p)
		r.tellPlaceInLine(p)
	}
	if len(r.standings.Rows) > 0 || r.standings.Replay != "" {
		p.Peer.Send(r.standings.Append(nil))
	}
	if maker {
		r.warn(p, r.asked)
	}
	return nil
}

// barsToken refuses a seat token that comes to a banned address from another. A ban spares only the neighbours who were
// there at the time, and a token from elsewhere may be one that the banned person has put by.
func (r *Room) barsToken(token []byte, from netip.Addr) *protocol.Refusal {
	var last netip.Prefix
	var owner bool
	if p := r.holder(token); p != nil {
		last, owner = address.Key(p.Address), p.owner
	} else if i := r.departureOf(token); i >= 0 {
		last, owner = r.departed[i].address, r.departed[i].owner
	} else {
		return nil
	}
	if refusal := r.Shell.Bars(from); refusal != nil && refusal.Reason == protocol.ReasonBanned &&
		last != address.Key(from) && !owner {
		return refusal
	}
	return nil
}

// replace gives p the place of old, whose connection has most likely died without a word.
func (r *Room) replace(old, p *person) {
	p.Name, p.Alias, p.key, p.Token = old.Name, old.Alias, old.key, old.Token
	p.standing, p.lastPlace, p.loan = old.standing, old.lastPlace, old.loan
	r.match.Replace(&old.Member, &p.Member)
	r.people[slices.Index(r.people, old)] = p
	r.hangUp(old, room.ErrReplaced)
	r.Shell.Record(room.Event{Type: "rejoin", Name: p.Name})
}

func (r *Room) join(p *person, hello protocol.Hello, watch bool) *protocol.Refusal {
	past := departure{lastPlace: lastPlace{seat: protocol.NoSeat}}
	known := r.departureOf(hello.Token)
	if known >= 0 {
		past = r.departed[known]
	} else if refusal := r.Shell.Bars(p.Address); refusal != nil && !r.Shell.IsHostToken(hello.Token) {
		return refusal
	}
	seat, refusal := r.placeFor(watch, &past)
	if refusal != nil {
		return refusal
	}
	event := room.Event{Type: "join"}
	if known >= 0 {
		event.Type, p.Token, r.departed = "rejoin", protocol.Token(hello.Token), slices.Delete(r.departed, known, known+1)
		r.reclaim(&past)
	} else {
		past = r.newcomer(p, hello)
	}
	if known < 0 && seat == protocol.NoSeat {
		event.Type = "watch"
	}
	if known < 0 || past.watched {
		past.seatedAt = r.now()
	}
	if seat != protocol.NoSeat {
		past.ticket = 0
	}
	p.standing, p.lastPlace = past.standing, past.lastPlace
	r.name(p, past.name)
	r.match.Join(&p.Member, seat, r.scoreFrom(past.lastPlace))
	r.people = append(r.people, p)
	event.Name, event.From = p.Name, p.Address
	r.Shell.Record(event)
	return nil
}

// newcomer gives somebody a seat token, and returns their past: at most the score that their name left behind.
func (r *Room) newcomer(p *person, hello protocol.Hello) departure {
	p.Token = r.Secrets.Token()
	past := departure{name: allowedName(string(hello.Name))}
	past.id, past.seat, past.owner = r.newID(), protocol.NoSeat, r.Shell.IsHostToken(hello.Token)
	if len(hello.Token) > 0 && !past.owner && r.private() {
		_ = r.Shell.WrongToken(p.Address) // counted, but the code was right, and that is enough to join
	}
	for i := range r.departed {
		d := &r.departed[i]
		if d.address != address.Key(p.Address) || !names.Same(d.name, past.name) {
			continue
		}
		past.muted, past.lines = d.muted, d.lines // or dropping the token would be a way out of both
		if !d.scoreClaimed && r.now().Sub(d.at) < nameMemory {
			past.score, past.match, d.scoreClaimed, d.awaited = d.score, d.match, true, false
			p.loan = loan{d.token, d.lastPlace}
		}
	}
	if twin := r.named(past.name); twin != nil && twin.muted && address.Key(twin.Address) == address.Key(p.Address) {
		past.muted = true // a second tab, or a connection that has died without a word
	}
	past.name = r.uniqueName(past.name)
	return past
}

// newID returns one that nobody has who is in the room, or may come back.
func (r *Room) newID() uint16 {
	for {
		r.lastID++
		if r.lastID != 0 && !slices.ContainsFunc(r.people, func(p *person) bool { return p.id == r.lastID }) &&
			!slices.ContainsFunc(r.departed, func(d departure) bool { return d.id == r.lastID }) {
			return r.lastID
		}
	}
}

// reclaim takes back the name and the score of somebody who returns with their token, from whoever has them meanwhile.
func (r *Room) reclaim(past *departure) {
	for _, p := range r.people {
		if p.loan.from != past.token {
			continue
		}
		lent, has := r.scoreFrom(p.loan.lastPlace), r.scoreFrom(r.placeOf(p))
		p.lastPlace.score, p.loan = match.Score{Points: has.Points - lent.Points, Deaths: has.Deaths - lent.Deaths}, loan{}
		// In a game of rounds the score is a place in the round, which the game itself hands back.
		if p.Seat() != protocol.NoSeat && lent != (match.Score{}) && !r.match.Settings().Mode.Rounds {
			r.match.Rescore(&p.Member, p.lastPlace.score)
		}
	}
	if namesake := r.named(past.name); namesake != nil {
		if !names.Same(namesake.Name, past.name) { // it is only their alias
			past.name = r.uniqueName(past.name)
			return
		}
		r.rename(namesake, r.uniqueName(namesake.Name))
		namesake.Notify(protocol.NoticeServer, "The player who had your name first is back, so yours has changed.")
	}
}

func (r *Room) leave(p *person, cause error) {
	if !p.Bot {
		r.remember(p)
	}
	r.Recorder.NoteScores()
	if r.match.Seated() == 1 && p.Seat() != protocol.NoSeat { // the match now waits, perhaps for good
		r.Recorder.Flush()
	}
	r.match.Leave(&p.Member)
	r.people = slices.DeleteFunc(r.people, func(other *person) bool { return other == p })
	r.Shell.Record(room.Event{Type: "leave", Name: p.Name, Bot: p.Bot, Reason: r.hangUp(p, cause)})
	if !p.Bot && p.Seat() != protocol.NoSeat {
		r.gatherAgainIfAlone()
	}
}

// hangUp ends p's connection, and returns a word for the cause.
func (r *Room) hangUp(p *person, cause error) string {
	p.gone = true
	return r.Shell.Ended(p.Address, p.HangUp(cause))
}

func (r *Room) remember(p *person) {
	if len(r.departed) == maxDeparted {
		r.forgetOne()
	}
	r.departed = append(r.departed, r.departureFor(p))
}

func (r *Room) departureFor(p *person) departure {
	return departure{
		standing: p.standing, lastPlace: r.placeOf(p), token: p.tokenHash, name: p.Name, at: r.now(),
		address: address.Key(p.Address), watched: p.Seat() == protocol.NoSeat,
	}
}

// forgetOne forgets the oldest departure from the address that has the most, so that coming and going costs nobody else
// their token.
func (r *Room) forgetOne() {
	counts, oldest := map[netip.Prefix]int{}, 0
	for _, d := range r.departed {
		counts[d.address]++
	}
	for i, d := range r.departed {
		if counts[d.address] > counts[r.departed[oldest].address] {
			oldest = i
		}
	}
	r.departed = slices.Delete(r.departed, oldest, oldest+1)
}

// longGone reports whether somebody left so long ago that their address is stored no more.
func (r *Room) longGone(d departure) bool { return r.now().Sub(d.at) >= record.VisitorAddressLife }
