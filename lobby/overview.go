package lobby

import (
	"net/netip"
	"time"

	"sallyport/lobby/internal/bans"
	"sallyport/match"
	"sallyport/match/view"
)

// An Overview is the whole server, for an operator.
type Overview struct {
	Uptime                    time.Duration
	MaxRooms                  int // private rooms
	Players, Bots, Spectators int
	RelayRooms, RelayGuests   int            // also counted in Rooms, Players and Spectators
	SkippedTicks              int            // by clocks that fell too far behind to catch up
	Commands                  match.Counters // since the start
	Refusals                  map[string]int // since the start, by reason
	Closes                    map[string]int // refusals, and connections that ended through no fault, as by a kick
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
	return forOperator(by, func() *Overview { return l.overview(true) })
}

// OverviewHere leaves out the rooms of other nodes, for figures that are added up elsewhere.
func (l *Lobby) OverviewHere() *Overview { return l.overview(false) }

func (l *Lobby) overview(everywhere bool) *Overview {
	now := l.now.get()
	o := &Overview{Uptime: now.Sub(l.started), MaxRooms: l.config.MaxRooms, SkippedTicks: int(l.skippedTicks.Load())}
	o.Commands = match.Counters{Repeated: int(l.commands.Repeated.Load()), Cut: int(l.commands.Cut.Load())}
	o.Refusals, o.Closes, o.Nodes = l.refusals.Counts(), l.closes.Counts(), l.Nodes()
	o.TickLoad, o.SaveFailures = l.load.Last(), l.saver.Failures()
	for _, r := range l.list() {
		health := RoomHealth{Room: redact(r.Status(), rankNone), Age: now.Sub(r.madeAt), TickLag: r.lag.Last()}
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

// A Limit is how near the server is to one of its bounds. For a limit by address, Used is the count of the address that
// uses the most.
type Limit struct {
	Name string `json:"name"` // the limit's flag, if a flag sets it
	Used int    `json:"used"`
	Most int    `json:"most"`
}

// AddLimit adds a limit that a door or a store keeps to the result of Limits.
func (l *Lobby) AddLimit(read func() Limit) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.limitReaders = append(l.limitReaders, read)
}

// Limits returns all the server's limits to an operator.
func (l *Lobby) Limits(by Actor) ([]Limit, error) { return forOperator(by, l.limits) }

func (l *Lobby) limits() []Limit {
	rooms, fullest, byAddress, now := 0, 0, map[netip.Prefix]int{}, l.now.get()
	for _, r := range l.list() {
		if !r.private() || r.Status().Closed {
			continue
		}
		rooms++
		if !r.byOperator && !l.allowsKey(r.madeFrom) {
			byAddress[r.madeFrom]++
			fullest = max(fullest, byAddress[r.madeFrom])
		}
	}
	all := []Limit{{"max-rooms", rooms, l.config.MaxRooms}, {"rooms-per-address", fullest, l.config.RoomsPerAddress}}
	l.mu.Lock()
	limitReaders := l.limitReaders
	l.mu.Unlock()
	for _, read := range limitReaders {
		all = append(all, read())
	}
	return append(all,
		Limit{"bans", len(l.networks.Bans.InForce(now)), bans.MaxOfServer},
		Limit{"allowed-networks", len(l.networks.Allowances.InForce(now)), bans.MaxAllowances})
}
