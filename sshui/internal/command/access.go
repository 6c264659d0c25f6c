package command

import (
	"errors"
	"fmt"
	"io"

	"sallyport/lobby"
)

type whoamiCmd struct{}

func (whoamiCmd) Run(c *call) error {
	who := struct {
		Role        string `json:"role"`
		Fingerprint string `json:"fingerprint"`
		Name        string `json:"name,omitempty"`
	}{"host", c.session.Fingerprint, c.actor.Label}
	if c.actor.Operator {
		who.Role = "operator"
	} else if who.Fingerprint == "" {
		who.Role = "guest"
	}
	return c.print(who, func(w io.Writer) {
		fmt.Fprintf(w, "role:\t%s\n", who.Role)
		if who.Fingerprint == "" {
			fmt.Fprintln(w, "\nYou came without a key. You can host, but only its host token gets you back to a room.")
			return
		}
		fmt.Fprintf(w, "key:\t%s\n", who.Fingerprint)
		if who.Name != "" {
			fmt.Fprintf(w, "name:\t%s\n", who.Name)
		}
		fmt.Fprintf(w, "\nThe server takes the first key that your client offers. To choose another:\n")
		fmt.Fprintf(w, "  %s -o IdentitiesOnly=yes -i KEYFILE\n", c.SSH)
	})
}

type claimCmd struct {
	HostToken string `arg:"" name:"token"`
}

func (cmd claimCmd) Run(c *call) error {
	if c.session.Fingerprint == "" {
		return errors.New("you came without a key, so there is nothing to bind the room to; " +
			"make one with ssh-keygen, or pass --token with each command")
	}
	room, err := c.Lobby.Claim(c.actor, cmd.HostToken)
	if err != nil {
		return err
	}
	status, err := room.StatusFor(c.actor)
	if err != nil {
		return err
	}
	return c.print(status.JSON(), func(w io.Writer) {
		printRoom(w, status)
		fmt.Fprintf(w, "\nYour key owns the room now. To open it: %s\n", c.SSH)
	})
}

type enrollCmd struct {
	EnrollToken string `arg:"" name:"token"`
}

func (cmd enrollCmd) Run(c *call) error {
	if err := c.Enroll(c.session, cmd.EnrollToken); err != nil {
		return err
	}
	c.actor.Operator = true
	return whoamiCmd{}.Run(c)
}

type (
	linkCmd  struct{ roomArg }
	rekeyCmd struct{ roomArg }
)

func (cmd linkCmd) Run(c *call) error {
	room, err := c.find(cmd.Code)
	if err != nil {
		return err
	}
	secrets, err := room.Secrets(c.actor)
	if err != nil {
		return err
	}
	return c.printSecrets(secrets)
}

func (cmd rekeyCmd) Run(c *call) error {
	if _, _, err := cmd.apply(c, lobby.Action{Verb: lobby.Rekey}); err != nil {
		return err
	}
	return linkCmd(cmd).Run(c)
}
