package console

// gameActions are the ways into a room's game.
func (c *console) gameActions(code string) []action {
	return []action{
		on(keyPlay, "play[ in this terminal]", func() { c.join(code, false) }),
		on(keyWatch, "watch[ in this terminal]", func() { c.join(code, true) }),
	}
}

func (c *console) join(code string, watch bool) {
	if request, err := c.runner.Room(c.session, c.actor, code, watch); !c.failed(err) {
		c.game = &request
	}
}

// lend gives the terminal to the game that was asked for. The screens stay open behind it.
func (c *console) lend() error {
	request := *c.game
	c.game = nil
	c.painter.Close()
	defer c.takeTerminal()
	return c.runner.Run(c.session, request)
}
