package lobby

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"sallyport/arenas"
	"sallyport/lobby/internal/room"
	"sallyport/match"
	"sallyport/protocol/names"
)

// How many events are kept. A reader that falls further behind is told how many it missed.
const (
	roomFeedSize   = 128
	serverFeedSize = 1024
)

// An Event is a line of a room's feed. The kinds of room fill in its fields, and the lobby words it.
type Event room.Event

// Stops reports whether the event is a room's last only because this server is stopping.
func (e Event) Stops() bool { return e.ServerStops }

// OfGame reports whether the event is a line of the game's own. There can be many a second.
func (e Event) OfGame() bool { return e.Type == "game" || e.Line != nil }

func (e Event) shownTo(reader Actor) Event {
	if !reader.Operator {
		e.Address = netip.Prefix{}
	}
	return e
}

// EventTypes returns the sorted types of event that a lobby with these modes can record.
func EventTypes(modes []match.Mode) []string {
	types := slices.Collect(maps.Keys(wordings))
	for _, mode := range modes {
		for _, line := range mode.LineTypes {
			types = append(types, line.Name)
		}
	}
	for _, row := range actions {
		if row.reads != "" {
			types = append(types, string(row.Verb))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(types)))
}

// checkLineTypes refuses a game's line that could be taken for an event of the lobby.
func checkLineTypes(modes []match.Mode) error {
	for _, name := range EventTypes(nil) {
		if lineType(modes, name) != nil {
			return fmt.Errorf("a mode has a type of line called %s, and that name is taken", name)
		}
	}
	return nil
}

// lineType returns the type of line with a name, or nil if no mode has it.
func lineType(modes []match.Mode, name string) *match.LineType {
	for _, mode := range modes {
		for _, line := range mode.LineTypes {
			if line.Name == name {
				return line
			}
		}
	}
	return nil
}

// wording returns how the event reads, with braces for its fields. The table of actions has the wordings of actions.
func (e Event) wording() string {
	switch {
	case e.Type == "end" && e.Name == "":
		return "the match was a draw"
	case e.Type == string(Close) && e.By == "":
		return "{reason}"
	case e.Type == string(Kick) || e.Type == string(Ban):
		return kindOf(Verb(e.Type)).reads + " by {by}{: reason}"
	}
	return cmp.Or(wordings[e.Type], cmp.Or(kindOf(Verb(e.Type)).reads, "{type}")+" by {by}")
}

var wordings = map[string]string{
	"join":        "{name} joined",
	"rejoin":      "{name} is back",
	"watch":       "{name} is watching{(reason)}",
	"play":        "{name} took a seat",
	"leave":       "{name} left{(reason)}",
	"rename":      "{name} is now {value}",
	"chat":        "{name}: {text}",
	"ready":       "{name} is ready",
	"unready":     "{name} is not ready",
	"vote":        "{name} voted for {arena}",
	"side":        "{name} went to {value}{(reason)}",
	"warmup":      "a warm-up began{on arena}",
	"game":        "{text}",
	"start":       "a match started{on arena}",
	"end":         "{name} won",
	"move":        "the room moved to another machine",
	"link":        "the link has changed: send the invite again",
	"restore":     "the room was restored",
	"create":      "created by {by}",
	"claim":       "claimed by {by}",
	"drain":       "a drain begun by {by}",
	"undrain":     "the drain called off by {by}",
	"stop":        "the server stopped, and keeps the room",
	"refuse":      "{visitors} refused: “{text}” {remedy}",
	"allow":       "the limits lifted for {name} by {by}",
	"disallow":    "the limits put back for {name} by {by}",
	"reload":      "the arenas and games read again by {by}{: text}",
	"game-add":    "the game {key} added by {by}, as version {value}",
	"game-remove": "the game {key} removed by {by}",
	"fault":       "the game failed, so its match is over: {text}",
	"missed":      "missed {count} events by falling behind", // a reader of the feed makes this event itself
	"backup":      "a backup taken by {by}",
}

// String returns the event as a line of text, without its time and room.
func (e Event) String() string {
	name, victim := markBot(names.Isolate(e.Name), e.Bot), markBot(names.Isolate(e.Victim), e.VictimBot)
	if e.Line != nil {
		return e.Line.Text(name, victim, names.OneLine(e.With))
	}
	by, where, toAll, visitors := cmp.Or(names.Isolate(e.By), "a player"), "", "", "somebody"
	if e.ByName != "" {
		by = names.Isolate(e.ByName) + " (" + by + ")"
	}
	if e.Everywhere {
		where, toAll = " from the server", " to every room"
	}
	if e.Count > 1 {
		visitors = strconv.Itoa(e.Count) + " tries"
	}
	if e.Address.IsValid() {
		visitors += " from " + strings.TrimSuffix(e.Address.String(), "/32")
	}
	// A replacer makes one pass, so braces in what people have typed stay as they are.
	return strings.NewReplacer(
		"{type}", e.Type, "{by}", by, "{where}", where, "{to all}", toAll, "{visitors}", visitors, "{remedy}", e.Remedy,
		"{count}", strconv.Itoa(e.Count),
		"{: reason}", enclose(": ", names.Isolate(e.Reason), ""), "{: text}", enclose(": ", names.Isolate(e.Text), ""),
		"{name}", cmp.Or(name, e.Address.String()),
		"{key}", e.Key, "{value}", names.Isolate(e.Value),
		"{text}", names.Isolate(e.Text), "{arena}", e.Arena, "{on arena}", arenas.On(e.Arena), "{reason}", e.Reason,
		"{(reason)}", enclose(" (", e.Reason, ")"),
	).Replace(e.wording())
}

func markBot(name string, bot bool) string {
	if bot {
		return name + " [bot]"
	}
	return name
}

// enclose puts text between a prefix and a suffix, unless text is empty.
func enclose(prefix, text, suffix string) string {
	if text == "" {
		return ""
	}
	return prefix + text + suffix
}

// recordBy records what an actor has done to the whole server.
func (l *Lobby) recordBy(by Actor, e Event) {
	e.Time, e.By, e.ByName = l.now.get(), by.name(), by.Label
	l.record(e)
}

// record puts e in the room's feed, and in the server's.
func (r *Room) record(e Event) {
	if r.Status().Closed { // a game may go on for a moment, and nothing follows a room's last event
		return
	}
	e.Time, e.Room = r.now, r.code
	r.feed.Add(e)
	r.lobby.record(e)
}

// record puts e in the server's feed and in the log, and has its room saved soon.
func (l *Lobby) record(e Event) {
	l.feed.Add(e)
	if e.OfGame() || e.Bot && e.Type != "end" {
		return // too many for a log, and a fight should allocate nothing
	}
	if e.Type == "chat" || e.Type == "ready" || e.Type == "unready" {
		return // these events are neither logged nor saved, chat least of all
	}
	l.saver.Changed(e.Room)
	if e.Type == "vote" {
		return // it decides what a restored room plays, but is not worth a line
	}
	var args []any
	for _, field := range [...][2]string{
		{"room", e.Room}, {"name", markBot(e.Name, e.Bot)}, {"by", e.By}, {"by_name", e.ByName}, {"arena", e.Arena},
		{"key", e.Key}, {"value", e.Value}, {"text", e.Text}, {"reason", e.Reason},
	} {
		if field[1] != "" {
			args = append(args, field[0], field[1])
		}
	}
	if e.From.IsValid() {
		args = append(args, "address", e.From)
	}
	if e.Address.IsValid() {
		args = append(args, "address", e.Address)
	}
	if !e.Until.IsZero() {
		args = append(args, "until", e.Until)
	}
	if e.By == "" || e.Type == "create" {
		l.log.Limited(e.Time, e.Type, args...)
	} else { // somebody's action is always logged
		l.log.Log(e.Time, slog.LevelInfo, e.Type, args...)
	}
}
