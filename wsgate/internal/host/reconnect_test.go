package host

import (
	"errors"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sallyport/protocol"
)

func TestTheHostTriesGentlyUntilTheRelayAnswers(t *testing.T) {
	for _, answer := range []error{nil, protocol.Refuse(protocol.ReasonNoRoom, "No room has that host token.")} {
		synctest.Test(t, func(t *testing.T) {
			const outage = 30 * time.Hour
			var logged strings.Builder
			began, tries, early := time.Now(), 0, 0
			err := reconnect(t.Context(), io.EOF, func() error {
				tries++
				switch down := time.Since(began); {
				case down >= outage:
					return answer
				case down < time.Minute:
					early++
					return protocol.Refuse(protocol.ReasonUnavailable, "Try again.")
				}
				return errors.New("no route to the server")
			}, slog.New(slog.NewTextHandler(&logged, nil)))
			if late := time.Since(began) - outage; !errors.Is(err, answer) || late < 0 || late > gentlePause {
				t.Errorf("it ended %v after the outage, with %v", late, err)
			}
			reminders := strings.Count(logged.String(), "the tries go on")
			if early < 30 || tries > int(outage/gentlePause)+50 || reminders != int(outage/remindEvery) {
				t.Errorf("%d tries in the first minute, %d in all, and %d reminders", early, tries, reminders)
			}
		})
	}
}
