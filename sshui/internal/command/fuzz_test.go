package command

import (
	"context"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sallyport/lobby"
	"sallyport/sshui/internal/sshd"
	"sallyport/tools/spec"
)

func FuzzCommand(f *testing.F) {
	for _, line := range []string{
		"", "help ban", "say -h", "whoami --json", "arenas", "rooms", "status CODE", "status CODE --json", "tail",
		"tail CODE --json", "create --keep --frags=3 --arena bazaar", "claim 00", "enroll x", "rekey CODE", "close CODE",
		"pause CODE --token 00", "arena CODE warehouse", "set CODE minutes 5", "say CODE don't \x1b[2J\u202e", "lock CODE",
		"kick CODE 'ann lee'", "ban CODE ann lee --for 2d", "ban CODE ann lee --server", "ban --server fe80::1%\x1b",
		"unban --server ann lee", "unban CODE x", "bans", "bans CODE", "link CODE", "status \"a\\\" -- \xff",
		"say CODE \v \u00a0", "history --links --limit 1", "replay x/", "drain --within 1s",
		"allow 10.0.0.0/8 --for 1h", "disallow ::1", "server", "say --all hi", "kick CODE ann lee --reason='x y' --json",
		"history --since 2030-01-02 15:04 --room CODE", "tail --new --type end,join", "drain --cancel",
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) { checkCommand(t, line) })
}

// The words come from the grammar, so that a new command or flag is tried without being listed here.
func TestAnyCommandIsAnsweredHarmlessly(t *testing.T) {
	var commands, flags []string
	for _, command := range grammarRoot(t).Children {
		commands = append(commands, command.Name, command.Name+" CODE", command.Name+" CODE")
		for _, flag := range slices.Concat(command.AllFlags(false)...) {
			flags = append(flags, "--"+flag.Name)
		}
	}
	argument := rapid.OneOf(rapid.SampledFrom(flags), rapid.String(), rapid.SampledFrom([]string{
		"OPEN", "ann lee", "bazaar", "frags", "bots", "3", "-1", "2d", "::1", "--", "'", `"`, `\`, "\x1b[2J", "\xff",
	}))
	spec.Check(t, func(t *rapid.T) {
		command, arguments := rapid.SampledFrom(commands).Draw(t, "command"), rapid.SliceOfN(argument, 0, 3)
		checkCommand(t, command+" "+strings.Join(arguments.Draw(t, "arguments"), " "))
	})
}

// checkCommand runs a line, in which CODE stands for a room's code, in every role.
func checkCommand(t rapid.TB, line string) {
	for _, actor := range []lobby.Actor{stranger, owner, operator} {
		server, room := newRoom(t)
		before := room.Status()
		ctx, stop := context.WithCancelCause(context.Background())
		stop(sshd.ErrStopping) // so that a tail prints the past and returns
		var stdout, stderr strings.Builder
		typed := strings.ReplaceAll(line, "CODE", before.Code)
		status := Run(sshd.NewLocalSession(ctx, typed, &stdout, &stderr), actor, server)
		all := stdout.String() + stderr.String()
		switch {
		case !slices.Contains([]int{statusOK, statusFailed, statusUsage}, status),
			status == statusOK && stdout.Len() == 0,
			status != statusOK && !strings.HasPrefix(stderr.String(), "error: "):
			t.Errorf("%s: status %d with %q and %q", actor.ID, status, &stdout, &stderr)
		case !harmless(all):
			t.Errorf("%s was sent %q", actor.ID, all)
		case !actor.Operator && strings.Contains(all, annsAddress) && !strings.Contains(line, "198"):
			t.Errorf("%s saw an address in %q", actor.ID, all)
		case actor == stranger && room.Status() != before:
			t.Errorf("a stranger changed the room to %+v", room.Status())
		}
	}
}
