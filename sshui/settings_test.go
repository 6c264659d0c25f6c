package sshui_test

import (
	"encoding/json"
	"testing"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match/pong"
	"sallyport/match/view"
)

func TestASettingThatTheModeIgnoresGivesAWarningAndSucceeds(t *testing.T) {
	const warning = "warning: The mode pong ignores the setting frags.\n"
	w := newWorld(t, func(c *lobby.Config) { c.Modes = append(c.Modes, pong.Mode(arenas.Builtin())) })
	owner := w.host()
	run := func(command, stderr string, frags int) (status view.JSON) {
		t.Helper()
		got := owner.Run(command + " --json")
		err := json.Unmarshal([]byte(got.Stdout), &status)
		if err != nil || got.Status != 0 || got.Stderr != stderr || status.Frags != frags {
			t.Fatalf("%s: %+v (%v), want %d frags and %q", command, got, err, frags, stderr)
		}
		return status
	}
	code := run("create --mode pong --frags 3", warning, 3).Code
	run("set "+code+" Frags 4", warning, 4)
	run("set "+code+" minutes 4", "", 4)
	run("set "+code+" mode deathmatch", "", 4)
	run("set "+code+" frags 5", "", 5)
	run("create --mode pong", "", 20)
}
