// Package describe puts the lobby's facts into the words that screens and commands share.
package describe

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/protocol/relay"
	"sallyport/sshui/internal/plain"
)

// A State is what a room is doing, in a word.
type State string

// The states of a room.
const (
	empty     State = "waiting"
	Gathering State = "gathering"
	Playing   State = "playing"
	Paused    State = "paused"
	Over      State = "over"
	Relayed   State = "relayed"
	HostAway  State = "no host"
	Moving    State = "moving"
)

// StateOf returns the state of a room.
func StateOf(room *view.Room) State {
	switch {
	case room.Node == noNode:
		return Moving
	case room.Relay != nil && room.Relay.HostConnected:
		return Relayed
	case room.Relay != nil:
		return HostAway
	case room.Paused:
		return Paused
	case room.Over:
		return Over
	case len(room.Players()) == 0 || room.Halted:
		return empty
	case room.Gathering:
		return Gathering
	}
	return Playing
}

// Clock returns the time left in a room's match, or for its host to come back.
func Clock(room *view.Room) string {
	switch state := StateOf(room); {
	case state == Relayed, room.Untimed && !room.Over:
		return "-"
	case state == HostAway && room.SecondsLeft >= 3600:
		return fmt.Sprint((room.SecondsLeft+1800)/3600, " h")
	}
	return minutes(room.SecondsLeft)
}

// Progress returns the result of a room's match, how many of its people are ready for it, or else the time left.
func Progress(room *view.Room) string {
	switch {
	case StateOf(room) == Relayed:
		return Seats(room) + " guests"
	case StateOf(room) == Gathering:
		awaited, ready := room.Readiness()
		return fmt.Sprintf("%d of %d ready", ready, awaited)
	case room.Untimed && !room.Over:
		return "no time limit"
	case !room.Over:
		return Clock(room) + " left"
	case room.Winner.Name == "":
		return "a draw"
	}
	return plain.Text(room.Winner.Name) + " wins"
}

// Rules returns what is played in a room, and where.
func Rules(room *view.Room) string {
	if room.Relay != nil {
		return "relayed from its host's machine"
	}
	return room.Mode + arenas.On(plain.Text(room.Arena)) + ", " + room.Objective
}

// Named returns a room's code, and its title if it has one.
func Named(room *view.Room) string {
	return strings.TrimSpace(room.Code + " " + plain.Text(room.Title()))
}

// Arena returns the name of a room's arena, or a dash for a relay room, whose arena the server does not know.
func Arena(room *view.Room) string { return cmp.Or(plain.Text(room.Arena), "-") }

// Seats returns how full a room is.
func Seats(room *view.Room) string {
	if room.Relay != nil {
		return fmt.Sprintf("%d/%d", len(room.Relay.Peers), relay.MaxGuests)
	}
	return fmt.Sprintf("%d/%d", len(room.Players()), protocol.MaxSeats)
}

// LinkQuality returns a player's round trip, its jitter, and the share of their commands that are late. A bot has no
// link, and nor has a leaver.
func LinkQuality(p view.Person) (ping, jitter, late string) {
	if p.Bot || p.Left {
		return "-", "-", "-"
	}
	return fmt.Sprint(p.Pings.LatestMs(), " ms"), fmt.Sprint(p.Pings.JitterMs(), " ms"),
		fmt.Sprintf("%.0f%%", p.LatePercent)
}

// Warning returns what is most amiss in a room, with the cause, or nothing.
func Warning(room *view.Room) string {
	switch {
	case room.SlowMs > 0:
		return fmt.Sprintf("This room's game is slow: a tick took %d ms, and there is one every 17.", room.SlowMs)
	case room.BehindMs > 0:
		return fmt.Sprintf("The server fell %d ms behind, so everybody lags. Its machine is too busy.", room.BehindMs)
	case room.LineIsStuck():
		return "Those in line play only when somebody leaves. Spread the room, or set rotate on."
	}
	return ""
}

// TroubledGames returns the warning about games that hang or are slow, or nothing if there are none.
func TroubledGames(games []lobby.TroubledGame) string {
	var hung, slow, sentences []string
	for _, game := range games {
		if game.Hung {
			hung = append(hung, fmt.Sprintf("%s (%s)", game.Room, plain.Text(game.Mode)))
		} else {
			slow = append(slow, fmt.Sprintf("%s (%s, %d ms a tick)", game.Room, plain.Text(game.Mode), game.SlowMs))
		}
	}
	if hung != nil {
		sentences = append(sentences, "Closed because the game hangs: "+strings.Join(hung, ", ")+
			". Each may keep a core busy until the server restarts.")
	}
	if slow != nil {
		sentences = append(sentences, "The game is slow in "+strings.Join(slow, ", ")+".")
	}
	return strings.Join(sentences, " ")
}

// Labels returns the words that apply to somebody, such as their team, "host", "away" and their place in line.
func Labels(p view.Person) string {
	if p.Left {
		held := wordIf(p.HeldSeconds > 0, fmt.Sprint("seat held, ", p.HeldSeconds, " s"))
		return joinWords(plain.Text(p.Team), cmp.Or(held, "left"))
	}
	if p.Watching {
		inLine := wordIf(p.Line > 0, fmt.Sprint("#", p.Line, " in line"))
		return joinWords(cmp.Or(inLine, wordIf(p.Screen, "screen"), "watching"), wordIf(p.Guest, "guest"),
			wordIf(p.Muted, "muted"))
	}
	return joinWords(plain.Text(p.Team), wordIf(p.Host, "host"), wordIf(p.Guest, "guest"), wordIf(p.Bot, "bot"),
		wordIf(p.Ready && !p.Bot, "ready"),
		wordIf(p.Muted, "muted"), wordIf(p.Away, "away"), wordIf(!p.Away && p.BadLink(), "bad link"))
}

// Bots returns how well a room's bots play, and up to how many players they fill it.
func Bots(room *view.Room) (skill string, upTo int) {
	return room.Value(protocol.SettingSkill), room.Number(protocol.SettingBots)
}

func wordIf(applies bool, word string) string {
	if applies {
		return word
	}
	return ""
}

func joinWords(some ...string) string {
	return strings.Join(strings.Fields(strings.Join(some, " ")), " ")
}

// Teams returns the scores of a room's teams.
func Teams(room *view.Room) string {
	var scores []string
	for _, team := range room.Teams {
		scores = append(scores, fmt.Sprint(plain.Text(team.Name), " ", team.Score))
	}
	return strings.Join(scores, ", ")
}

// Role returns whether a relay room's guest is playing or watching.
func Role(p view.RelayPeer) string {
	if p.Watching {
		return "watching"
	}
	return "playing"
}

// Bytes returns an amount of data in at most nine characters.
func Bytes(n int64) string {
	if n < 1<<10 {
		return fmt.Sprint(n, " B")
	}
	size, prefixes := float64(n)/(1<<10), "kMGTPE"
	for size >= 1<<10 {
		size, prefixes = size/(1<<10), prefixes[1:]
	}
	return fmt.Sprintf("%.1f %cB", size, prefixes[0])
}

// Error returns the sentence in err that is meant for the user.
func Error(err error) string {
	if refusal, ok := errors.AsType[*protocol.Refusal](err); ok {
		return plain.Text(refusal.Text)
	}
	return plain.Text(err.Error())
}

// Result returns how a past match ended.
func Result(played lobby.Played) string {
	switch {
	case played.CutShort:
		return "cut short"
	case played.Winner == "":
		return "a draw"
	}
	return plain.Text(played.Winner) + " won"
}

// Length returns how long a past match was played.
func Length(played lobby.Played) string { return minutes(played.Seconds) }

func minutes(seconds int) string { return fmt.Sprintf("%d:%02d", seconds/60, seconds%60) }

// UnsavedWarning returns the warning that goes with a lobby's SaveTrouble.
func UnsavedWarning(trouble string) string {
	return unsaved(trouble) + " Games go on, but a restart would lose what has changed."
}

// BehindWarning is UnsavedWarning for what has been read from the history.
func BehindWarning(trouble string) string {
	return unsaved(trouble) + " The latest matches may be missing here, or cut short, until saving works again."
}

func unsaved(trouble string) string {
	return "Nothing is being saved: " + strings.TrimSuffix(plain.Text(trouble), ".") + "."
}

// Plural returns a number of things, such as "1 bot" or "2 bots".
func Plural(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}
