package lobby

import (
	"cmp"
	"encoding/json"

	"sallyport/lobby/internal/matchroom"
	"sallyport/lobby/internal/mirror"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/room"
	"sallyport/lobby/internal/settings"
)

// A Member is a lobby as its Directory sees it.
type Member Lobby

// Member returns the lobby's side toward its Directory.
func (l *Lobby) Member() *Member { return (*Member)(l) }

// Load returns what runs here.
func (m *Member) Load() Load {
	load := Load{Draining: m.drain.Load() != nil}
	for _, r := range (*Lobby)(m).list() {
		if s := r.Status(); !s.Closed && s.Node == "" {
			playing, _, watching := s.Count()
			load.Rooms, load.People = load.Rooms+1, load.People+playing+watching
		}
	}
	return load
}

// Stalled is Lobby.Stalled.
func (m *Member) Stalled() bool { return (*Lobby)(m).Stalled() }

// Has reports whether the lobby knows a room.
func (m *Member) Has(code string) bool { return (*Lobby)(m).room(code) != nil }

// HandOver halts a room's match and saves it, so that another node can go on from the same tick. Then it calls give. If
// the room still runs here afterwards, its match goes on.
func (m *Member) HandOver(code string, give func()) {
	r := (*Lobby)(m).room(code)
	if r == nil {
		return
	}
	ifKind(r, (*matchroom.Room).Halt)
	m.saver.Progressed(code)
	m.saver.Checkpoint()
	give()
	ifKind(r, (*matchroom.Room).Unhalt)
}

// CanRun reports whether this lobby's flags and modes allow a room. A nil record stands for a new open match.
func (m *Member) CanRun(code string, encoded []byte) bool {
	if encoded == nil {
		return (*Lobby)(m).whyNotRun(code, &record.Room{Match: &record.Checkpoint{}}) == "" && code == OpenCode
	}
	stored, err := record.DecodeRoom(encoded)
	return err == nil && (*Lobby)(m).whyNotRun(code, stored) == ""
}

// Run makes a room run here, from its record. CanRun must have allowed the room.
func (m *Member) Run(code string, encoded []byte) { m.Prepare(code, encoded)() }

// Prepare is the first part of Run, and returns the rest. It plays the recording of the room's match, which may take
// seconds, and changes nothing.
func (m *Member) Prepare(code string, encoded []byte) (run func()) {
	stored, err := record.DecodeRoom(encoded)
	if err != nil {
		stored = &record.Room{MadeAt: m.now.get(), Match: &record.Checkpoint{}}
	}
	recording := (*Lobby)(m).resumeAll(map[string]*record.Room{code: stored})[code]
	return func() { (*Lobby)(m).upsert(code, stored, func(r *Room) { r.restore(stored, recording) }) }
}

// Mirror says that a room runs on another node or, if node is empty, that no node runs it yet. If the room ran here,
// its people are sent to the other node.
func (m *Member) Mirror(code, node string, encoded []byte) {
	if stored, err := record.DecodeRoom(encoded); err == nil {
		(*Lobby)(m).upsert(code, stored, func(r *Room) { r.follow(node, stored) })
	}
}

// upsert changes the room with a code, and first makes the room if the lobby lacks it.
func (l *Lobby) upsert(code string, stored *record.Room, change func(*Room)) {
	r := l.room(code)
	if r != nil && (r.madeAt.Equal(stored.MadeAt) || !r.private()) {
		r.locked(func() { change(r) })
		return
	}
	if r != nil { // the old room has closed unnoticed, and a new room has its code
		r.locked(func() { r.close(room.ErrClosed) })
	}
	r = l.newRoom(code, stored)
	refusal := r.setKind(func() { change(r) })
	if refusal == nil {
		_ = l.add(r) // a lobby that has stopped needs no rooms
	}
}

// follow makes the room a mirror of the room on a node, or brings the mirror up to date.
func (r *Room) follow(node string, stored *record.Room) {
	left := r.here
	m, ok := r.kind.(*mirror.Room)
	if !ok {
		m = mirror.New(r.shell())
		r.kind, r.here = m, nil
	}
	r.ownership.Store(&ownership{Owners: stored.Owners})
	r.bans.Restore(stored.Bans)
	if r.sketch.Load() == nil { // a console needs something to draw until the node sends a sketch
		r.sketch.Store(r.lobby.bareSketch(stored))
	}
	m.Follow(node, stored)
	if left != nil {
		r.record(Event{Type: "move"})
		r.recorder.Release()
		left.Shut(m.Directions(stored.Relay != nil))
	}
}

func (l *Lobby) bareSketch(stored *record.Room) *Sketch {
	playing := cmp.Or(stored.Match, &record.Checkpoint{}).Settings
	resolved, _ := settings.Resolve(Settings{settings.Mode: playing.Mode, settings.Arena: playing.Arena}, l.Modes())
	return &Sketch{Ground: cmp.Or(resolved.Match.Arena, l.Modes()[0].Arenas[0])} // this node may lack the arena
}

// Forget says that a room has closed.
func (m *Member) Forget(code string) {
	r := (*Lobby)(m).room(code)
	if r == nil {
		return
	}
	r.locked(func() {
		if mirrored, ok := r.kind.(*mirror.Room); ok {
			mirrored.Forget()
		} else { // this node has been cut off, and another has played the room to its end
			r.recorder.Release()
			r.close(room.ErrClosed)
		}
	})
}

// Ban takes one of the server's bans or allowances, as the store has it. A nil record lifts the ban or ends the
// allowance.
func (m *Member) Ban(key string, encoded []byte) {
	if encoded != nil && !json.Valid(encoded) {
		return
	}
	var ban *Banned
	m.saver.AdoptBan(key, encoded, func() { ban = m.networks.Adopt(key, encoded, m.now.get()) })
	if ban != nil {
		(*Lobby)(m).evict(*ban)
	}
}
