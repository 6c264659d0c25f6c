package e2e

import (
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"sallyport/match/view"
	"sallyport/tools/terminal"
)

// limitFiles makes the server's writes fail past an offset, as on a full disk, and needs no privileges.
func (s *site) limitFiles(bytes uint64) {
	var limit unix.Rlimit
	check(s.t, unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, nil, &limit))
	limit.Cur = min(bytes, limit.Max)
	check(s.t, unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
}

func TestOnAFullDiskTheGamesGoOn(t *testing.T) {
	t.Parallel()
	const warning = "othing is being saved"
	s := newSite(t)
	room := ask[view.JSON](s.owner, "create --arena pit --frags 999 --bots 4")
	ann := fight(t, room.Invite, "ann")
	console := s.operator.Open(terminal.Options{})
	console.WaitFor(room.Code)

	s.limitFiles(0)
	if got := s.owner.Run("lock " + room.Code); got.Status != 0 || !strings.Contains(got.Stderr, warning) {
		t.Errorf("lock: %+v", got)
	}
	console.WaitFor(warning)
	s.output.waitMatch(t, warning+".*file too large")
	full := s.owner.status(room.Code).SecondsLeft
	ann.await(0, "the match to go on", func(v visit) bool { return v.last().secondsLeft < full-1 })

	s.limitFiles(unix.RLIM_INFINITY)
	console.WaitGone(warning)
	s.output.waitMatch(t, "saving works again")
	s.kill()
	s.start()
	if ann.visit(1); !s.owner.status(room.Code).Locked {
		t.Error("the lock was never saved")
	}
	s.owner.must("close", room.Code)
	if history := s.verifiedHistory(); len(history) != 1 || history[0].Seconds < 1 {
		t.Errorf("the history is %+v", history)
	}
}

func TestOnAFullDiskNothingClaimsToHaveSaved(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.limitFiles(0)
	s.owner.Run("create")
	for _, command := range []string{"drain", "backup"} {
		if got := s.operator.Run(command); got.Status != 1 || got.Stdout != "" || !strings.Contains(got.Stderr, "too large") {
			t.Errorf("%s: %+v", command, got)
		}
	}
	check(t, s.Process.Signal(unix.SIGTERM))
	if _ = s.Wait(); s.ProcessState.ExitCode() != 1 {
		t.Errorf("it ended with %v", s.ProcessState)
	}
	s.output.waitMatch(t, "could not be saved, and are lost: file too large")
}
