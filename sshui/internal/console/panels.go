package console

import (
	"fmt"
	"strconv"
	"strings"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/games"
	"sallyport/sshui/internal/plain"
)

// playersHeight holds a full room, so that nothing moves when people come and go.
const playersHeight = draw.FrameHeight + 1 + protocol.MaxSeats

// Round trips above these are marked: from the first a player feels the delay, and from the second so do the others.
const slowPingMs, badPingMs = 100, 200

// leftWidth returns the width of the main column. In a wide window, the rest is the arena's.
func leftWidth(width int) int {
	if width < wideWidth {
		return width
	}
	return max(84, width*2/5)
}

func stateLabel(room *lobby.Status) string {
	state := describe.StateOf(room)
	switch state {
	case describe.Playing, describe.Relayed:
		return draw.Good("● " + string(state))
	case describe.Paused, describe.HostAway, describe.Moving:
		return draw.Warn("‖ " + string(state))
	case describe.Over:
		return draw.Link("■ " + string(state))
	}
	return draw.Quiet("○ " + string(state))
}

func playersPanel(title string, room *lobby.Status, called games.Columns, width, height int) []string {
	inner := width - draw.FrameWidth
	note := describe.Seats(room)
	if room.Spectators > 0 {
		note += fmt.Sprintf(", %d watching", room.Spectators)
	}
	if len(room.Players) == 0 {
		empty := append(
			draw.Paragraph("Nobody here yet. Players join in a browser:", draw.Quiet, inner),
			draw.Paragraph(room.Invite, draw.Link, inner)...)
		return draw.Panel(title, note, draw.Middle(empty, inner, height-draw.FrameHeight), width, height)
	}

	var rows [][]string
	nameWidth, marksWidth := len("NAME"), len("host")
	for _, p := range describe.Ranking(room) {
		ping, jitter, late := describe.Link(p)
		name, marks, style := plain.Text(p.Name), draw.Quiet(describe.Marks(p)), pingStyle(p.PingMs)
		if p.BadLink() && !p.Away {
			jitter, late, marks = draw.Bad(jitter), draw.Bad(late), draw.Bad(describe.Marks(p))
		}
		nameWidth, marksWidth = max(nameWidth, draw.Width(name)), max(marksWidth, draw.Width(marks))
		rows = append(rows, []string{
			seatToken(p.Seat), name, draw.Strong(strconv.Itoa(p.Score)), strconv.Itoa(p.Deaths), style(ping), jitter, late,
			marks, style(draw.Spark(p.Pings[len(p.Pings)-pingsShown:], slowPingMs)), race(p, room.Goal),
		})
	}
	columns := []draw.Column{
		{Width: 1},
		{Heading: "NAME", Width: nameWidth},
		{Heading: called.Score, Width: 5, Right: true},
		{Heading: called.Deaths, Width: 6, Right: true},
		{Heading: "PING", Width: 7, Right: true},
		{Heading: "JITTER", Width: 6, Right: true},
		{Heading: "LATE", Width: 4, Right: true},
		{Width: marksWidth},
		{Width: pingsShown},
		{Heading: fmt.Sprintf("OF %d", room.Goal), Width: raceWidth},
	}
	const marks = 7
	if draw.TableWidth(columns[:marks+1]) > inner { // the marks must show, or a bot would pass for a person
		const others = 25 // the token, the score, one mark, the ping and the gaps
		columns[1].Width = min(max(inner-others, 8), nameWidth)
		columns[marks].Width = min(max(inner-others-columns[1].Width, 0)+len("host"), marksWidth)
		order := []int{0, 1, 2, marks, 4, 5, 6}
		columns = reordered(columns, order)
		for y, row := range rows {
			rows[y] = reordered(row, order)
		}
	}
	return draw.Panel(title, note, draw.Table(columns, rows, inner), width, height)
}

func reordered[T any](items []T, order []int) (picked []T) {
	for _, i := range order {
		picked = append(picked, items[i])
	}
	return picked
}

// seatToken stands for a player on the map and on the scoreboard.
func seatToken(seat int) string { return draw.Token(seat, strconv.Itoa(seat+1)) }

func pingStyle(ms int) draw.Style {
	switch {
	case ms > badPingMs:
		return draw.Bad
	case ms > slowPingMs:
		return draw.Warn
	}
	return func(text string) string { return text }
}

// The scoreboard's widths. The first two are what 80 columns leave beside short names.
const (
	pingsShown     = 8
	raceWidth      = 10
	fullScoreboard = 68
)

// race draws a player's score as a part of the goal.
func race(p lobby.Player, goal int) string {
	done := min(max(p.Score, 0)*raceWidth/max(goal, 1), raceWidth)
	if p.Score > 0 {
		done = max(done, 1)
	}
	return draw.Tint(p.Seat, strings.Repeat("━", done)) + draw.Quiet(strings.Repeat("·", raceWidth-done))
}
