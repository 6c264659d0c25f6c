package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"sallyport/protocol"
	"sallyport/protocol/rejoin"
)

const (
	// eagerTime outlasts the minute in which players wait, and in which the room gives way to no other room.
	eagerTime = 90 * time.Second
	// gentlePause is between the tries after that.
	gentlePause = 15 * time.Second
	// remindEvery is how often the log says that the tries go on.
	remindEvery = 10 * time.Minute
)

var pauses = rejoin.Schedule{
	First: 250 * time.Millisecond, Longest: 2 * time.Second, Gentle: gentlePause, GentleAfter: eagerTime,
}

// worthRetrying counts a flood as transient: after a long stall, even what was paced arrives all at once.
func worthRetrying(err error) bool {
	refusal, refused := errors.AsType[*protocol.Refusal](err)
	return rejoin.Transient(err) || refused && refusal.Reason == protocol.ReasonFlood
}

// reconnect follows the loss of the link. It has no time limit, since a server that has been down for any time comes
// back with its rooms.
func reconnect(ctx context.Context, lost error, try func() error, log *slog.Logger) error {
	log.Warn("the link to the relay is down; trying again", "error", lost)
	began, remindAfter := time.Now(), eagerTime
	err := pauses.Retry(ctx, lost, worthRetrying, func() error {
		err := try()
		if down := time.Since(began); down >= remindAfter && err != nil && worthRetrying(err) {
			remindAfter = down + remindEvery
			log.Warn("the link to the relay is still down; the match is kept, and the tries go on until Ctrl-C",
				"down_for", down.Round(time.Second), "trying_every", gentlePause, "error", err)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("the room is lost: %w", err)
	}
	log.Info("the link to the relay is back")
	return nil
}
