package lobby

import (
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"sallyport/lobby/internal/bans"
	"sallyport/match"
	"sallyport/match/view"
	"sallyport/protocol"
)

// An Overview is the whole server, for an operator.
type Overview struct {
	Uptime                    time.Duration
	MaxRooms                  int // private ones
	Players, Bots, Spectators int
	RelayRooms, RelayGuests   int            // they are among the rooms, players and spectators too
	SkippedTicks              int            // by clocks that fell too far behind to catch up
	Commands                  match.Counters // since the start
	Refusals                  map[string]int // since the start, by reason
	Closes                    map[string]int // those, and the connections that ended through no fault, as by a kick
	TickLoad                  float64        // the share of the last second that its ticks took
	SaveFailures              int            // since the start
	Rooms                     []RoomHealth
	Nodes                     []Node // none without a Directory
}

// RoomHealth is a room's status, and how it is keeping up.
type RoomHealth struct {
	*view.Room
	Age         time.Duration
	WorstPingMs int
	Owner       *Owner
	// TickLag is the longest that a tick took in the last full second, from when it was due until it was done. Players
	// feel it once it nears a tick.
	TickLag time.Duration
}

// Overview returns the state of the server to an operator.
func (l *Lobby) Overview(by Actor) (*Overview, error) {
	if !by.Operator {
		return nil, errNotOperator
	}
	return l.overview(true), nil
}

// OverviewHere leaves out the rooms of other nodes, for figures that are added up elsewhere.
func (l *Lobby) OverviewHere() *Overview { return l.overview(false) }

func (l *Lobby) overview(everywhere bool) *Overview {
	now := l.now.get()
	o := &Overview{Uptime: now.Sub(l.started), MaxRooms: l.config.MaxRooms, SkippedTicks: int(l.skippedTicks.Load())}
	o.Commands = match.Counters{Repeated: int(l.commands.Repeated.Load()), Cut: int(l.commands.Cut.Load())}
	o.Refusals, o.Closes, o.Nodes = l.refusals.Counts(), l.closes.Counts(), l.Nodes()
	o.TickLoad, o.SaveFailures = time.Duration(l.load.last.Load()).Seconds(), l.saver.Failures()
	for _, r := range *l.rooms.Load() {
		health := RoomHealth{Room: redact(r.Status(), rankNone), Age: now.Sub(r.madeAt), TickLag: time.Duration(r.lag.last.Load())}
		if health.Closed || health.Node != "" && !everywhere {
			continue
		}
		health.Owner = new(r.owner())
		for _, p := range health.Players() {
			health.WorstPingMs = max(health.WorstPingMs, p.Pings.LatestMs())
		}
		playing, bots, watching := health.Count()
		o.Players, o.Bots, o.Spectators = o.Players+playing, o.Bots+bots, o.Spectators+watching
		if health.Relay != nil {
			o.RelayRooms++
			o.RelayGuests += len(health.Relay.Peers)
		}
		o.Rooms = append(o.Rooms, health)
	}
	return o
}

// A Limit is how near the server is to one of its bounds. For one by address, Used is that of the fullest.
type Limit struct {
	Name string `json:"name"` // its flag, if it has one
	Used int    `json:"used"`
	Most int    `json:"most"`
}

// AddLimit has Limits include one that a door or a store keeps.
func (l *Lobby) AddLimit(read func() Limit) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.gauges = append(l.gauges, read)
}

// Limits returns them all to an operator.
func (l *Lobby) Limits(by Actor) ([]Limit, error) {
	if !by.Operator {
		return nil, errNotOperator
	}
	rooms, fullest, byAddress, now := 0, 0, map[netip.Prefix]int{}, l.now.get()
	for _, r := range *l.rooms.Load() {
		if !r.private() || r.Status().Closed {
			continue
		}
		if rooms++; !r.byOperator && !l.allowsKey(r.madeFrom) {
			byAddress[r.madeFrom]++
			fullest = max(fullest, byAddress[r.madeFrom])
		}
	}
	all := []Limit{{"max-rooms", rooms, l.config.MaxRooms}, {"rooms-per-address", fullest, l.config.RoomsPerAddress}}
	l.mu.Lock()
	gauges := l.gauges
	l.mu.Unlock()
	for _, read := range gauges {
		all = append(all, read())
	}
	return append(all,
		Limit{"bans", len(l.networks.Bans.InForce(now)), bans.MaxOfServer},
		Limit{"allowed-networks", len(l.networks.Allowances.InForce(now)), bans.MaxAllowances}), nil
}

// loadMeter adds up how long the ticks of each second take. Only the clock writes it.
type loadMeter struct {
	last  atomic.Int64
	sum   time.Duration
	ticks int
}

func (m *loadMeter) observe(took time.Duration) {
	m.sum, m.ticks = m.sum+took, m.ticks+1
	if m.ticks == protocol.TickRate {
		m.last.Store(int64(m.sum))
		m.sum, m.ticks = 0, 0
	}
}

const (
	// feltLag is how late a tick must be for the players' view to run out of snapshots.
	feltLag = 3 * protocol.TickDuration
	// lagSeconds is how long such a tick is told of, so that whoever wonders about it has time to look.
	lagSeconds = 10
)

// lagMeter keeps the worst lag of each second. Only the room's clock writes it.
type lagMeter struct {
	last   atomic.Int64
	behind atomic.Int64 // the worst of the recent seconds, or 0 if that is below feltLag
	worst  [lagSeconds]time.Duration
	ticks  int
}

func (m *lagMeter) observe(lag time.Duration) {
	m.worst[0] = max(m.worst[0], lag)
	m.ticks++
	if m.ticks < protocol.TickRate {
		return
	}
	behind := slices.Max(m.worst[:])
	if behind < feltLag {
		behind = 0
	}
	m.last.Store(int64(m.worst[0]))
	m.behind.Store(int64(behind))
	copy(m.worst[1:], m.worst[:])
	m.worst[0], m.ticks = 0, 0
}

func (m *lagMeter) reset() {
	m.last.Store(0)
	m.behind.Store(0)
	m.worst, m.ticks = [lagSeconds]time.Duration{}, 0
}

func (m *lagMeter) behindMs() int { return int(time.Duration(m.behind.Load()).Milliseconds()) }
