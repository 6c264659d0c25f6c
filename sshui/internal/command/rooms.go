package command

import (
	"fmt"
	"io"

	"sallyport/lobby"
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

func (roomsCmd) Run(c *call) error {
	rooms, nodes := c.Lobby.Rooms(c.actor), c.nodes()
	inCluster := func(cell string) string {
		if len(nodes) == 0 {
			return ""
		}
		return plain.Text(cell) + "\t"
	}
	return c.print(rooms, func(w io.Writer) {
		fmt.Fprintf(w, "CODE\tSTATE\tMODE\tARENA\tPLAYERS\t%sINVITE\n", inCluster("NODE"))
		for _, r := range rooms {
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s%s\n", r.Code, describe.StateOf(r), r.Mode, describe.Arena(r),
				describe.Seats(r), inCluster(describe.NodeOf(r, nodes)), r.Invite)
		}
	})
}
