package command

import (
	"fmt"
	"io"
	"net/netip"

	"sallyport/lobby"
	"sallyport/sshui/internal/backend"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/plain"
)

type statusCmd struct{ roomArg }

func (cmd statusCmd) Run(c *call) error {
	room, err := cmd.find(c)
	if err != nil {
		return err
	}
	return c.printStatus(room)
}

// A statusView is a status with what only some may see: who is watching, everybody's address, and the owner.
type statusView struct {
	*lobby.Status
	Players  []playerView   `json:"players"`
	Watching []watcherView  `json:"watching,omitempty"`
	Relay    *relayView     `json:"relay,omitempty"`
	Owner    *backend.Owner `json:"owner,omitempty"`
}

type playerView struct {
	lobby.Player
	Address netip.Addr `json:"address,omitzero"`
}

type watcherView struct {
	Name    string     `json:"name"`
	Alias   string     `json:"alias,omitempty"`
	Muted   bool       `json:"muted,omitempty"`
	Line    int        `json:"line,omitempty"`
	Address netip.Addr `json:"address,omitzero"`
}

func (c *call) printStatus(room *lobby.Room) error {
	status, err := room.StatusFor(c.actor)
	if err != nil {
		return err
	}
	view := statusView{Status: status, Players: []playerView{}}
	visitors, _ := room.Visitors(c.actor) // refused to a stranger, who gets the rest
	owner, _ := room.Owner(c.actor)       // and this to all but operators
	view.Owner = c.named(owner)
	addresses := map[string]netip.Addr{}
	for _, v := range visitors {
		addresses[v.Name] = v.Address
		if v.Watching {
			view.Watching = append(view.Watching, watcherView{v.Name, v.Alias, v.Muted, v.Line, v.Address})
		}
	}
	for _, p := range view.Status.Players {
		view.Players = append(view.Players, playerView{p, addresses[p.Name]})
	}
	if relay := view.Status.Relay; relay != nil {
		view.Relay = newRelayView(relay, addresses)
	}
	return c.print(view, func(w io.Writer) {
		if view.Closed {
			fmt.Fprintf(w, "Room %s is closed.\n", view.Code)
			return
		}
		printRoom(w, view.Status)
		if view.Owner != nil {
			fmt.Fprintf(w, "owner:\t%s\n", plain.Text(view.Owner.String()))
		}
		if nodes := c.nodes(); len(nodes) > 0 {
			fmt.Fprintf(w, "node:\t%s\n", plain.Text(describe.NodeOf(view.Status, nodes)))
		}
		if view.Relay != nil {
			c.printRelay(w, view.Relay)
			return
		}
		if len(view.Players)+len(view.Watching) == 0 {
			return
		}
		called := c.Runner.Columns(view.Mode)
		fmt.Fprintf(w, "\nNAME\t%s\t%s\tPING\tJITTER\tLATE\t%s\n", called.Score, called.Deaths, c.operatorsColumn("ADDRESS"))
		for _, p := range describe.Ranking(view.Status) {
			ping, jitter, late := describe.Link(p)
			fmt.Fprintf(w, "%s\t%d\t%d\t%s\t%s\t%s\t%s%s\n", withAlias(p.Name, p.Alias), p.Score, p.Deaths, ping, jitter, late,
				c.operatorsColumn(addressText(addresses[p.Name])), describe.Marks(p))
		}
		for _, v := range view.Watching {
			fmt.Fprintf(w, "%s\t-\t-\t-\t-\t-\t%s%s\n", withAlias(v.Name, v.Alias),
				c.operatorsColumn(addressText(v.Address)), describe.Watcher(v.Line, v.Muted))
		}
	})
}

// withAlias adds what can be typed in place of a name.
func withAlias(name, alias string) string {
	if alias == "" {
		return plain.Text(name)
	}
	return plain.Text(name) + " (" + plain.Text(alias) + ")"
}

// operatorsColumn returns a cell of a column that only operators have.
func (c *call) operatorsColumn(cell string) string {
	if !c.actor.Operator {
		return ""
	}
	return cell + "\t"
}

func addressText(address netip.Addr) string {
	if !address.IsValid() { // a bot's
		return "-"
	}
	return plain.Text(address.String())
}

func printRoom(w io.Writer, room *lobby.Status) {
	fmt.Fprintf(w, "code:\t%s\ninvite:\t%s\n", room.Code, room.Invite)
	fmt.Fprintf(w, "match:\t%s\n", describe.Rules(room))
	if len(room.Teams) > 0 {
		fmt.Fprintf(w, "teams:\t%s\n", describe.Teams(room))
	}
	if room.Bots > 0 {
		fmt.Fprintf(w, "bots:\t%s, up to %d players\n", room.Skill, room.Bots)
	}
	fmt.Fprintf(w, "state:\t%s, %s", describe.StateOf(room), describe.Progress(room))
	if room.Locked {
		fmt.Fprint(w, ", locked")
	}
	if room.Keep {
		fmt.Fprint(w, ", kept open")
	}
	fmt.Fprintln(w)
	if behind := describe.Behind(room); behind != "" {
		fmt.Fprintf(w, "warning:\t%s\n", behind)
	}
}
