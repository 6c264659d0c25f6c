package lobby

import (
	"log/slog"
	"maps"

	"sallyport/lobby/internal/matchroom"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/settings"
)

// A suspendedRoom is a stored room that this program cannot run, or not with these flags. Its record stays in the store
// for a start that can.
type suspendedRoom struct {
	encoded []byte
	why     string
}

func (l *Lobby) suspend(code string, encoded []byte, why string) {
	l.suspended[code] = suspendedRoom{encoded, why}
	l.log.Log(l.now.get(), slog.LevelWarn, "a stored room is kept, but cannot be played", "room", code, "why", why)
}

// keptRecords returns those of the rooms that do not run. A room that does run replaces the record with its code.
func (l *Lobby) keptRecords(wanted func(code string) bool) Records {
	records := Records{}
	if stored := l.failedOpen.Load(); stored != nil {
		records[OpenCode] = record.Encode(stored)
	}
	for code, kept := range l.suspended {
		records[code] = kept.encoded
	}
	maps.DeleteFunc(records, func(code string, _ []byte) bool { return !wanted(code) })
	for code, encoded := range records {
		records[code] = record.WithoutOldAddresses(encoded, l.started, l.now.get())
	}
	return records
}

// whyNotRun returns a sentence if the lobby cannot run a stored room, and otherwise nothing.
func (l *Lobby) whyNotRun(code string, stored *record.Room) string {
	switch {
	case code == OpenCode && l.config.Open == nil:
		return "The server runs with --no-open-match."
	case stored.Relay != nil && !l.config.Relay:
		return "The server runs without --relay."
	case stored.Relay != nil:
		return ""
	}
	mode := l.modeOf(code, stored.Match)
	if _, refusal := settings.ChooseMode(Settings{settings.Mode: mode}, l.Modes()); refusal != nil {
		return "This program lacks its mode, " + mode + "."
	}
	if refusal := l.hung.bars(mode); refusal != nil {
		return refusal.Text
	}
	return ""
}

// modeOf returns the name of the mode that a stored room would go on with.
func (l *Lobby) modeOf(code string, c *record.Checkpoint) string {
	if code == OpenCode {
		c = matchroom.ForFlags(c, l.config.Open, l.Modes())
	}
	if mode, refusal := settings.ChooseMode(settings.FromRecord(c.Settings), l.Modes()); refusal == nil {
		return mode.Name
	}
	return c.Settings.Mode
}
