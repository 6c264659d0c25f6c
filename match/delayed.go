package match

import (
	"slices"
	"time"

	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/protocol/delay"
)

// Spectators can be kept some seconds behind, so that a second window tells a player nothing. The match then writes
// what a live spectator would be sent into a feed, and plays the feed to them later. The messages get the present tick
// on their way out, so a client's clocks notice nothing, even when it takes a seat.

const (
	// recapEvery is how often the feed takes a Recap, for newcomers to start from.
	recapEvery = protocol.TickRate
	// maxDelayedBytes bounds the States in the feed. Larger States are taken less often.
	maxDelayedBytes = 64 << 20
	// Besides the messages, the feed has two types of entry: the start of a Recap, and Events that are part of it.
	typeRecapStart, typeRecapEvents protocol.Type = 254, 255
)

type delayedFeed struct {
	line   delay.Line // its times are the ticks at which the entries were written
	views  []timedView
	states []State // for each snapshot in the line: a Differ's State, or nil if the snapshot has its own
	latest *view.Room
	// newest is the last of states, and is repeated until newestUntil.
	newest      State
	newestUntil protocol.Tick
	// listener stands for a live spectator, and is sent the Recaps.
	listener Member
	recapAt  protocol.Tick

	// These fields are what has come out of the feed.
	audience
	welcome, snapshot []byte
	state             State           // or nil
	lasting           protocol.Events // the last Recap, and the events since
	shown             *view.Room
	restarted         bool // the spectators are due a Welcome
	justBegun         bool // the first picture is to be taken again, since the bots sit down only after the first person

	// Kept between ticks, so that a tick allocates nothing.
	events, batch protocol.Events
	buffer        []byte
}

type timedView struct {
	tick protocol.Tick
	view *view.Room
}

func (f *delayedFeed) record(tick protocol.Tick, entry []byte) {
	f.line.Put(time.Duration(tick), entry)
}

// Send takes the listener's Events.
func (f *delayedFeed) Send(events []byte) {
	f.buffer = append(append(f.buffer[:0], byte(typeRecapEvents)), events...)
	f.record(f.recapAt, f.buffer)
}

func (f *delayedFeed) addView(tick protocol.Tick, v *view.Room) {
	if f.shown == nil {
		f.shown = v
	}
	if last := len(f.views) - 1; last >= 0 && f.views[last].tick == tick {
		f.views = f.views[:last]
	}
	f.views, f.latest = append(f.views, timedView{tick, v}), v
}

// SetDelay says by how many seconds the spectators are behind. If the delay grows, their picture stands still until
// the feed is long enough.
func (m *Match) SetDelay(seconds int) {
	was := m.delay
	m.delay = protocol.Tick(seconds) * protocol.TickRate
	switch {
	case m.delay == was || len(m.members) == 0 && m.delayed == nil:
	case m.delay > 0 && was > 0:
		m.delayed.restarted = m.delayed.restarted || m.delay < was // or they would get all the skipped events at once
	default:
		m.sendEvents()
		m.restartDelayed()
		m.welcomeSpectators()
	}
}

func (m *Match) isDelayed(p *Member) bool { return m.delayed != nil && p.seat == protocol.NoSeat }

func (m *Match) welcomeSpectators() {
	for _, p := range m.members {
		if p.seat == protocol.NoSeat {
			m.welcome(p)
		}
	}
}

// restartDelayed begins a feed, if spectators are to be behind. Its first picture shows at once, and stands still
// until the next is due.
func (m *Match) restartDelayed() {
	m.delayed = nil
	if m.delay > 0 {
		m.delayed = &delayedFeed{audience: audience{delayed: true}, justBegun: true}
		m.delayed.listener = Member{seat: protocol.NoSeat, To: m.delayed}
		m.recordStart()
		m.takeDelayed(m.tick)
		m.delayed.restarted = false
	}
}

// concealDelayed begins the feed of a match that is about to take over an earlier match's state. Spectators may not see
// that state yet, so their first picture and scores are those of the game that has not been played.
func (m *Match) concealDelayed() {
	m.Halt()
	m.restartDelayed()
	if m.delayed != nil {
		v := m.View()
		v.Gathering, v.Waiting = false, false // the match is in play, though the game shown is not
		m.delayed.justBegun = false
		m.delayed.addView(m.tick, v)
	}
}

// emptyDelayed frees the feed of a match that everybody has left. The picture on show is kept for as long as the match
// lasts, since a new feed's first picture would be live.
func (m *Match) emptyDelayed() {
	if f := m.delayed; f != nil {
		f.line, f.views, f.states = delay.Line{}, nil, nil
		m.recordStart()
	}
}

// recordStart writes the beginning of a match into the feed, if there is a feed.
func (m *Match) recordStart() {
	if m.delayed == nil {
		return
	}
	m.buffer = m.appendWelcome(m.buffer[:0], &m.delayed.listener)
	m.delayed.record(m.tick, m.buffer)
	m.recordRecap()
	m.delayed.newest = nil
	m.recordSnapshot()
}

func (m *Match) recordRecap() {
	m.delayed.recapAt = m.tick
	m.delayed.record(m.tick, []byte{byte(typeRecapStart)})
	m.recap(&m.delayed.listener)
}

func (m *Match) recordSnapshot() {
	snapshot := protocol.Snapshot{Frozen: m.frozen()}
	m.buffer = snapshot.Append(m.buffer[:0])
	f := m.delayed
	if !m.game.differs {
		m.buffer = m.appendState(m.buffer, &f.listener)
	} else if f.newest == nil || m.tick >= f.newestUntil {
		f.newest = m.game.State(protocol.NoSeat)
		f.newestUntil = m.tick + protocol.Tick(int64(m.delay)*int64(f.newest.Size())/maxDelayedBytes)
	}
	f.states = append(f.states, f.newest)
	f.record(m.tick, m.buffer)
}

// advanceDelayed writes a tick into the feed, and sends the spectators what is due.
func (m *Match) advanceDelayed() {
	f := m.delayed
	if f == nil {
		return
	}
	m.recordSnapshot()
	if m.tick-f.recapAt >= recapEvery {
		m.recordRecap()
	}
	var moved bool
	shown := f.shown
	switch {
	case f.justBegun:
		m.takeDelayed(m.tick)
		f.justBegun = false
	case m.tick >= m.delay:
		moved = m.takeDelayed(m.tick - m.delay)
	}
	if f.restarted {
		m.welcomeSpectators()
	}
	if f.restarted || f.shown != shown {
		m.tellDelayed()
	}
	f.restarted = false
	var snapshot protocol.Snapshot
	_ = snapshot.Decode(f.snapshot) // the match wrote it
	snapshot.Tick, snapshot.Frozen = m.tick, snapshot.Frozen || !moved
	f.buffer = snapshot.Append(f.buffer[:0])
	for _, p := range m.members {
		switch {
		case !m.isDelayed(p) || !m.allowSnapshot(p, protocol.NormalRate):
		case f.state == nil:
			m.transmit(p, f.buffer)
		default:
			m.buffer = p.stream.Append(append(m.buffer[:0], f.buffer...), func() State { return f.state })
			m.transmit(p, m.buffer)
		}
	}
}

// takeDelayed takes what was written until a tick out of the feed, and reports whether that includes a snapshot.
func (m *Match) takeDelayed(until protocol.Tick) (moved bool) {
	f := m.delayed
	for entry, _, ok := f.line.Take(time.Duration(until)); ok; entry, _, ok = f.line.Take(time.Duration(until)) {
		switch protocol.TypeOf(entry) {
		case protocol.TypeWelcome:
			f.welcome, f.restarted = append(f.welcome[:0], entry...), true
		case protocol.TypeSnapshot:
			f.snapshot, moved = append(f.snapshot[:0], entry...), true
			f.state = f.states[0]
			f.states = slices.Delete(f.states, 0, 1)
		case typeRecapStart:
			f.lasting.Reset()
		case typeRecapEvents:
			m.takeEvents(entry[1:])
		default:
			m.takeEvents(entry)
			for _, p := range m.members {
				if m.isDelayed(p) && !f.restarted {
					f.sendEvents(p, &f.events)
				}
			}
		}
	}
	due := 0
	for ; due < len(f.views) && f.views[due].tick <= until; due++ {
		f.shown = f.views[due].view
	}
	f.views = slices.Delete(f.views, 0, due)
	return moved
}

// takeEvents moves the events of a message to the present, and leaves them in the feed's events and lasting.
func (m *Match) takeEvents(msg []byte) {
	var written protocol.Events
	_ = written.Decode(msg) // the match wrote it
	f := m.delayed
	f.events.Reset()
	for tick, event := range written.All() {
		tick = min(tick+m.delay, m.tick)
		f.events.Add(tick, event)
		f.lasting.Add(tick, event)
	}
}

// sendEvents sends p any number of events, in as many messages as they need.
func (f *delayedFeed) sendEvents(p *Member, events *protocol.Events) {
	flush := func() {
		f.buffer = f.batch.Append(f.buffer[:0])
		f.batch.Reset()
		p.To.Send(f.buffer)
	}
	for tick, event := range events.All() {
		if f.batch.Full() {
			flush()
		}
		f.batch.Add(tick, event)
	}
	if !f.batch.Empty() {
		flush()
	}
}

func (m *Match) welcomeDelayed(p *Member) {
	var welcome protocol.Welcome
	_ = welcome.Decode(m.delayed.welcome) // the match wrote it
	m.addressWelcome(&welcome, p)
	m.buffer = welcome.Append(m.buffer[:0])
	p.To.Send(m.buffer)
	m.delayed.sendEvents(p, &m.delayed.lasting)
}

// tellDelayed tells the spectators of the seats and the scores that go with their picture. All that they can act on is
// as it is now, such as the line for a seat, the held seats, the vote, and what an owner among them can change.
func (m *Match) tellDelayed() {
	f := m.delayed
	if f.shown == nil || m.Spectators() == 0 {
		return
	}
	v, now := *f.shown, f.latest
	v.Settings, v.Locked, v.Paused, v.Fast = now.Settings, now.Locked, now.Paused, false
	v.Results, v.Games, v.Invite = now.Results, now.Games, now.Invite
	v.Halted, v.Leavers = now.Halted, withHoldsOf(now, v.Leavers)
	v.People = slices.Clone(v.Players())
	seatedNow := len(now.Players())
	for _, p := range slices.Concat(now.People[seatedNow:], now.People[:seatedNow]) {
		i := slices.IndexFunc(v.People, func(shown view.Person) bool { return shown.ID == p.ID })
		switch {
		case i >= 0:
			row := &v.People[i].Person
			p.Seat, p.Place, p.Ready = row.Seat, row.Place, row.Ready
			*row = p.Person
		case !p.Bot && len(v.People) < protocol.MaxPeople:
			p.Seat, p.Place, p.Watching = protocol.NoSeat, 0, true
			v.People = append(v.People, p)
		}
	}
	for i := range v.People {
		v.People[i].NoVote = v.People[i].NoVote || v.Over && !now.Over
	}
	m.tell(&f.audience, &v)
}

// withHoldsOf returns the Leavers of an earlier view, with their seats held for as long as a later view says.
func withHoldsOf(later *view.Room, leavers []view.Person) (kept []view.Person) {
	for _, p := range leavers {
		p.HeldSeconds = 0
		if i := slices.IndexFunc(later.Leavers, func(other view.Person) bool { return other.ID == p.ID }); i >= 0 {
			p.HeldSeconds = later.Leavers[i].HeldSeconds
		}
		if p.HeldSeconds > 0 || p.Place > 0 {
			kept = append(kept, p)
		}
	}
	return kept
}
