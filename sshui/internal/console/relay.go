package console

import (
	"fmt"
	"slices"
	"strconv"

	"sallyport/match/view"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/draw"
)

// relayView has the peers where a match has its scores, and the traffic where it has its map.
func (s *roomScreen) relayView(width, height int) []string {
	const fewPeers, fewEvents = draw.FrameHeight + 1 + 2, draw.FrameHeight + 4
	const tall = 24 // the large code costs lines, which the peers need more
	if s.largeMap {
		return peersPanel("Peers", s.status, s.picked, width, height)
	}
	left := leftWidth(width)
	above, traffic := s.summaryPanel(left, height >= tall), trafficPanel(s.status.Relay, left)
	if height-len(above)-len(traffic) >= fewPeers {
		above = append(above, traffic...)
	}
	rest := max(height-len(above), 0)
	if left < width {
		column := slices.Concat(above, s.eventsPanel(left, rest))[:height]
		return draw.Beside(column, peersPanel("Peers", s.status, s.picked, width-left, height))
	}
	peers := min(max(draw.FrameHeight+1+len(s.status.Relay.Peers), fewPeers), rest-fewEvents)
	if peers < fewPeers { // too little for both
		peers = rest
	}
	list := peersPanel("Peers", s.status, s.picked, width, peers)
	return slices.Concat(above, list, s.eventsPanel(width, rest-peers))[:height]
}

func (s *roomScreen) relayActions() []action {
	return slices.Concat([]action{
		s.viewAction("peers[ in the whole window]"),
		s.lockAction(),
		on(keyClose, "close[ the room]", s.askClose),
	}, s.listActions(), s.refuse("The game runs on its host's machine. This server only relays it.", matchKeys...))
}

func trafficPanel(relay *view.Relay, width int) []string {
	row := func(label string, perSecond, total int64) string {
		return draw.Quiet(label) + draw.Strong(fmt.Sprintf("%9s/s", describe.Bytes(perSecond))) +
			fmt.Sprintf("%11s", describe.Bytes(total)) + draw.Quiet(" in all")
	}
	return draw.Panel("Traffic", "", []string{
		row("To the host  ", relay.PerSecond.ToHost, relay.ToHost),
		row("From the host", relay.PerSecond.FromHost, relay.FromHost),
	}, width, 2+draw.FrameHeight)
}

var peerColumns = []draw.Column{
	{Heading: "  PEER", Width: 7},
	{Width: len("watching")},
	{Heading: "TO HOST", Width: 9, Right: true},
	{Heading: "FROM HOST", Width: 9, Right: true},
}

func peersPanel(title string, room *view.Room, picked uint16, width, height int) []string {
	peers, note := room.Relay.Peers, describe.Seats(room)
	if fit := max(height-draw.FrameHeight-1, 0); len(peers) > fit {
		note += fmt.Sprintf(", %d not shown", len(peers)-fit)
	}
	var rows [][]string
	for i, p := range peers {
		rows = append(rows, []string{
			withCursor(strconv.Itoa(int(p.Peer)), room.People[i].ID == picked),
			draw.Quiet(describe.Role(p)), describe.Bytes(p.ToHost), describe.Bytes(p.FromHost),
		})
	}
	return listPanel(title, note, "No guests yet.", peerColumns, rows, indexOf(room.People, picked), width, height)
}
