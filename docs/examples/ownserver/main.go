// Ownserver is the whole server, with all its flags, inside another program. It plays only Pong.
package main

import (
	"sallyport/arenas"
	"sallyport/lobby/metrics"
	"sallyport/lobby/server"
	"sallyport/match"
	"sallyport/match/pong"
	"sallyport/match/pong/bot"
	"sallyport/sshui"
	"sallyport/sshui/play"
	screen "sallyport/sshui/play/pong"
	"sallyport/wsgate"
)

type command struct {
	Web     wsgate.Flags  `embed:""`
	SSH     sshui.Flags   `embed:""`
	Lobby   server.Flags  `embed:""`
	Metrics metrics.Flags `embed:""`
}

func (c *command) Run() error { return c.Lobby.Serve(modes, &c.Web, &c.SSH, &c.Metrics) }

func modes(offered []*arenas.Arena) []match.Mode {
	mode := pong.Mode(offered)
	mode.Bot = bot.New
	return []match.Mode{mode}
}

func main() {
	c := command{Lobby: server.NewFlags(), SSH: sshui.Flags{Games: play.Games{pong.Name: screen.New}}}
	server.Main("ownserver", "A Pong server.", &c)
}
