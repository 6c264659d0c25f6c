package command

import (
	"cmp"
	"fmt"
	"io"

	"sallyport/lobby"
	"sallyport/sshui/internal/backend"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/plain"
)

type createCmd struct {
	Settings lobby.SettingFlags `embed:""`
	Keep     bool               `help:"The room never closes by itself. For operators."`
}

func (cmd createCmd) Run(c *call) error {
	asked := cmd.Settings.Over(lobby.Settings{Keep: cmd.Keep})
	created, err := c.Lobby.Create(c.actor, asked)
	if err != nil {
		return err
	}
	c.warn(c.Lobby.Warnings(asked)...)
	return c.printSecrets(created)
}

func (c *call) printSecrets(created *lobby.Created) error {
	return c.print(created, func(w io.Writer) {
		printRoom(w, created.Status)
		fmt.Fprintf(w, "host link:\t%s\nhost token:\t%s\n", created.HostLink, created.HostToken)
		fmt.Fprintf(w, "\nShare the invite. Keep the host link and token: they control the room.\n")
		if c.session.Fingerprint == "" {
			fmt.Fprintf(w, "You came without a key, so pass the token with each command:\n  %s pause %s --token=%s\n",
				c.SSH, created.Code, created.HostToken)
		}
	})
}

type roomsCmd struct{}

// named returns nil for a room that nobody owns.
func (c *call) named(owner lobby.Owner) *backend.Owner {
	if len(owner.IDs) == 0 && !owner.MadeFrom.IsValid() {
		return nil
	}
	return new(c.Owner(owner))
}

func (roomsCmd) Run(c *call) error {
	type roomView struct {
		*lobby.Status
		Owner *backend.Owner `json:"owner,omitempty"`
	}
	rooms, nodes := []roomView{}, c.nodes()
	for _, status := range c.Lobby.Rooms(c.actor) {
		rooms = append(rooms, roomView{Status: status})
	}
	if overview, err := c.Lobby.Overview(c.actor); err == nil {
		rooms = rooms[:0]
		for _, r := range overview.Rooms {
			rooms = append(rooms, roomView{r.Status, c.named(*r.Owner)})
		}
	}
	inCluster := func(cell string) string {
		if len(nodes) == 0 {
			return ""
		}
		return plain.Text(cell) + "\t"
	}
	return c.print(rooms, func(w io.Writer) {
		fmt.Fprintf(w, "CODE\tSTATE\tMODE\tARENA\tPLAYERS\t%sINVITE\t%s\n", inCluster("NODE"), c.operatorsColumn("OWNER"))
		for _, r := range rooms {
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s%s\t%s\n", r.Code, describe.StateOf(r.Status), r.Mode,
				describe.Arena(r.Status), describe.Seats(r.Status), inCluster(describe.NodeOf(r.Status, nodes)), r.Invite,
				c.operatorsColumn(plain.Text(cmp.Or(r.Owner, &backend.Owner{}).String())))
		}
	})
}
