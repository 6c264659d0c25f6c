package lobby_test

import (
	"maps"
	"runtime"
	"slices"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match/bot"
	"sallyport/match/client"
	"sallyport/match/replay"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// A countingStore notes what it is asked to do.
type countingStore struct {
	*simnet.Store
	work storeWork
}

type storeWork struct {
	saves, parts, matchesRead int
	rooms, matches            []string // written
}

// countWork restarts the machine with a countingStore over its disk.
func (m *machine) countWork() *countingStore {
	store := &countingStore{Store: m.disk}
	m.config.Store = store
	m.crash()
	return store
}

// during returns the work that f causes.
func (s *countingStore) during(f func()) storeWork {
	s.work = storeWork{}
	f()
	return s.work
}

func (s *countingStore) Save(changes *lobby.Changes) error {
	s.work.saves++
	s.work.parts += len(changes.Parts)
	s.work.rooms = slices.AppendSeq(s.work.rooms, maps.Keys(changes.Rooms))
	s.work.matches = slices.AppendSeq(s.work.matches, maps.Keys(changes.Matches))
	return s.Store.Save(changes)
}

func (s *countingStore) Matches(keys ...string) (lobby.Records, error) {
	found, err := s.Store.Matches(keys...)
	s.work.matchesRead += len(found)
	return found, err
}

// playMatches starts n short matches in a room, and leaves it empty in one that nobody has played.
func (m *machine) playMatches(code string, n int) {
	m.t.Helper()
	restart := func() { m.must(simnet.Err(m.find(code).Do(operator, lobby.Action{Verb: lobby.Restart}))) }
	ann := m.join("ann", m.find(code))
	for range n - 1 {
		m.Run(1100 * time.Millisecond)
		restart()
	}
	m.Run(1100 * time.Millisecond)
	m.drop(ann)
	restart()
}

func TestASaveCostsNothingForRoomsThatHaveNotChanged(t *testing.T) {
	const idleRooms = 100
	m := newMachine(t)
	m.config.MaxRooms = idleRooms + 1
	store := m.countWork()
	code := m.open(lobby.Settings{}).Code
	change := func() {
		m.must(simnet.Err(m.find(code).Do(operator, lobby.Action{Verb: lobby.Lock})))
		m.must(simnet.Err(m.find(code).Do(operator, lobby.Action{Verb: lobby.Unlock})))
	}
	alone := testing.AllocsPerRun(20, change)
	for range idleRooms {
		_, err := m.Lobby.Create(operator, lobby.Settings{})
		m.must(err)
	}
	if work := store.during(func() { m.Run(5 * time.Second) }); work.saves != 0 {
		t.Errorf("idle rooms caused %+v", work)
	}
	if work := store.during(change); !slices.Equal(work.rooms, []string{code, code}) {
		t.Errorf("two changes to %s caused %+v", code, work)
	}
	// A room that is encoded and found unchanged never reaches the store, but it does allocate.
	if crowded := testing.AllocsPerRun(20, change); crowded >= alone+idleRooms {
		t.Errorf("two saves allocate %v times beside %d idle rooms, and %v times alone", crowded, idleRooms, alone)
	}
}

func TestARestartNeitherReadsNorRewritesTheHistory(t *testing.T) {
	m := newMachine(t)
	store := m.countWork()
	m.playMatches(m.open(lobby.Settings{}).Code, 5)
	work := store.during(func() {
		m.crash()
		m.Run(5 * time.Second)
	})
	if len(work.matches)+work.parts+work.matchesRead != 0 || len(m.history(owner)) != 5 {
		t.Errorf("a restart with %d matches caused %+v", len(m.history(owner)), work)
	}
}

func TestTheHistoryReadsOnlyTheMatchesOfWhoeverAsks(t *testing.T) {
	m := newMachine(t)
	store := m.countWork()
	created := m.open(lobby.Settings{})
	m.playMatches(created.Code, 2)
	m.playMatches(lobby.OpenCode, 3)
	holder := lobby.Actor{Token: created.HostToken}
	for by, want := range map[lobby.Actor]int{stranger: 0, {}: 0, owner: 2, holder: 2, operator: 5} {
		var listed int
		if work := store.during(func() { listed = len(m.history(by)) }); listed != want || work.matchesRead != want {
			t.Errorf("%+v was shown %d matches and %d were read, want %d", by, listed, work.matchesRead, want)
		}
	}
}

func TestAHistoryEntryIsNotRewrittenWithEveryBlock(t *testing.T) {
	m := newMachine(t)
	store := m.countWork()
	m.join("ann", m.find(lobby.OpenCode))
	m.Run(time.Minute)
	if work := store.during(func() { m.Run(time.Minute) }); work.parts < 25 || len(work.matches) > 4 {
		t.Errorf("a minute of play wrote %d blocks and %d entries", work.parts, len(work.matches))
	}
}

func TestAPausedMatchsEntryCatchesUp(t *testing.T) {
	m := newMachine(t)
	m.countWork()
	code := m.open(lobby.Settings{}).Code
	m.join("ann", m.find(code))
	m.Run(135 * time.Second)
	m.act(code, lobby.Pause, "")
	m.Run(5 * time.Second)
	m.crash()
	if history := m.history(owner); len(history) != 1 || history[0].Seconds < 135 {
		t.Errorf("after 135 s of play, the history has %+v", history)
	}
}

// A directPeer is a real client with no link before it, since a simnet.Link allocates.
type directPeer struct {
	*bot.Peer
	hello []byte
}

func (p *directPeer) Receive() (msg []byte, err error) {
	if p.hello == nil {
		return p.Peer.Receive()
	}
	msg, p.hello = p.hello, nil
	return msg, nil
}

func allocations(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.Mallocs - before.Mallocs
}

// An ordinary tick is one that neither publishes a status nor saves.
func TestAnOrdinaryTickAllocatesNothingWhileItIsRecorded(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // as testing.AllocsPerRun does
	m := newMachine(t)
	m.config.Open = nil // it would publish its status on other ticks
	store := m.countWork()
	room := m.find(m.open(lobby.Settings{}).Code)
	for range protocol.MaxSeats {
		m.Lobby.Admit(&directPeer{
			Peer:  bot.New(func(*protocol.Scores) client.Game { return strafer() }),
			hello: (&protocol.Hello{Name: []byte("ann")}).Append(nil),
		}, lobby.Arrival{Code: room.Status().Code, Address: owner.Address})
	}
	m.Run(10 * time.Second) // for the buffers to grow

	const ticks = 10 * protocol.TickRate
	ordinary := 0
	for tick := range ticks {
		status, saves := room.Status(), store.work.saves
		n := allocations(m.Tick)
		if room.Status() != status || store.work.saves != saves {
			continue
		}
		ordinary++
		if n > 0 {
			t.Errorf("tick %d allocated %d times", tick, n)
		}
	}
	status := room.Status()
	if ordinary < ticks*9/10 || len(status.JSON().Players) != protocol.MaxSeats || status.JSON().Players[0].Away {
		t.Errorf("%d of %d ticks were ordinary, in %+v", ordinary, ticks, status)
	}
	file, err := store.Replay(status.MatchID)
	m.must(err)
	file, _ = replay.Whole(file) // or nil, which Open refuses
	if again, err := replay.Open(file, m.config.Modes); err != nil || again.Length < 15*time.Second {
		t.Errorf("the ticks were not recorded: %v", err)
	}
}
