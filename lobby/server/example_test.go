package server_test

import (
	"sallyport/arenas"
	"sallyport/lobby/metrics"
	"sallyport/lobby/server"
	"sallyport/match"
	"sallyport/match/pong"
	"sallyport/sshui"
	"sallyport/wsgate"
)

// This is all of a main function. It has no output to check, since it serves until it is stopped.
func ExampleRun() {
	modes := func(offered []*arenas.Arena) []match.Mode { return []match.Mode{pong.Mode(offered)} }
	server.Run("pongd", modes, &wsgate.Flags{}, &sshui.Flags{}, &metrics.Flags{})
}
