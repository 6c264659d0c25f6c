package command

import (
	"cmp"
	"errors"
	"fmt"

	"sallyport/lobby"
	"sallyport/sshui/play"
)

type gameArgs struct {
	Code string `arg:"" optional:""`
	Name string `placeholder:"NAME" help:"What the others call you. Default: Guest and a number."`
	colorsFlag
}

type colorsFlag struct {
	Colors play.Colors `placeholder:"N" default:"auto" enum:"auto,true,256,16,none" help:"One of true, 256, 16, none."`
}

type (
	playCmd  struct{ gameArgs }
	watchCmd struct{ gameArgs }
)

func (cmd playCmd) Run(c *call) error  { return cmd.enter(c, false) }
func (cmd watchCmd) Run(c *call) error { return cmd.enter(c, true) }

func (args gameArgs) enter(c *call, watch bool) error {
	name, err := play.CleanName(args.Name)
	switch {
	case err != nil && args.Name != "":
		return usageError{fmt.Errorf("--name: %w", err)}
	case c.json:
		return usageError{errors.New("the game has no JSON; status and tail do")}
	case c.session.Terminal == nil:
		return fmt.Errorf("the game needs a terminal that can move its cursor; add -t, as in: %s -t play", c.SSH)
	}
	c.takeToken(args.Code)
	request, err := c.Runner.Room(c.session, c.actor, cmp.Or(args.Code, lobby.OpenCode), watch)
	if err != nil {
		return err
	}
	request.Name, request.Colors = cmp.Or(name, request.Name), args.Colors
	return c.Runner.Run(c.session, request)
}
