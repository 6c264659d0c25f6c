package command

import (
	"errors"
	"fmt"
	"time"

	"sallyport/lobby"
	"sallyport/sshui/internal/backend"
	"sallyport/sshui/internal/plain"
)

type allowCmd struct {
	Address string   `arg:"" optional:""`
	For     duration `placeholder:"TIME" help:"How long, such as 4h or 7d. Default: until disallow."`
}

func (cmd allowCmd) Run(c *call) error {
	switch {
	case cmd.Address == "" && cmd.For == 0:
		return c.listAllowances()
	case cmd.Address == "":
		return usageError{errors.New("expected an address, or a network such as 203.0.113.0/24")}
	}
	allowed, err := c.Lobby.Allow(c.actor, cmd.Address, time.Duration(cmd.For))
	if err != nil {
		return err
	}
	return c.printAllowances([]lobby.Allowance{allowed})
}

type disallowCmd struct {
	Address string `arg:""`
}

func (cmd disallowCmd) Run(c *call) error {
	if err := c.Lobby.Disallow(c.actor, cmd.Address); err != nil {
		return err
	}
	return c.listAllowances()
}

func (c *call) listAllowances() error {
	list, err := c.Lobby.Allowances(c.actor)
	if err != nil {
		return err
	}
	return c.printAllowances(list)
}

func (c *call) printAllowances(list []lobby.Allowance) error {
	const empty = "The limits by address hold everywhere."
	return printTable(c, list, empty, "LIMITS LIFTED FOR\tUNTIL\tBY", func(a lobby.Allowance) string {
		until := "disallow"
		if !a.Until.IsZero() {
			until = a.Until.UTC().Format(time.RFC3339)
		}
		return fmt.Sprintf("%v\t%s\t%s", a.Address, until, plain.Text(backend.Key{ID: a.By, Name: a.ByName}.String()))
	})
}
