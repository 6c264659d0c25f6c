package describe

import (
	"cmp"
	"slices"
	"strings"

	"sallyport/lobby"
	"sallyport/match/view"
)

// noNode is the Node of a room that is between two.
const noNode = "none"

// Nodes returns a cluster's nodes in an order that is the same on each of them.
func Nodes(nodes []lobby.Node) []lobby.Node {
	return slices.SortedFunc(slices.Values(nodes), func(a, b lobby.Node) int { return cmp.Compare(a.URL, b.URL) })
}

// NodeOf returns the URL of the node that runs a room, or "none". On a single server it is empty.
func NodeOf(room *view.Room, nodes []lobby.Node) string {
	if i := slices.IndexFunc(nodes, func(n lobby.Node) bool { return n.Here }); i >= 0 && room.Node == "" {
		return nodes[i].URL
	}
	return room.Node
}

// NodeMarks returns whichever of "this node" and "draining" a node is.
func NodeMarks(node lobby.Node) string {
	var marks []string
	if node.Here {
		marks = append(marks, "this node")
	}
	if node.Draining {
		marks = append(marks, "draining")
	}
	return strings.Join(marks, ", ")
}

// HandsOver reports whether there is another node to take this one's rooms when it stops.
func HandsOver(nodes []lobby.Node) bool {
	return slices.ContainsFunc(nodes, func(n lobby.Node) bool { return !n.Here && !n.Draining })
}

// Here returns the codes of the rooms that run on this node.
func Here(rooms []*view.Room) []string {
	codes := []string{}
	for _, room := range rooms {
		if room.Node == "" {
			codes = append(codes, room.Code)
		}
	}
	return codes
}
