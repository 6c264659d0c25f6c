package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"sallyport/protocol"
)

const (
	// The pauses between two tries to get back to the relay double, from the first to the longest.
	firstPause, longestPause = 250 * time.Millisecond, 2 * time.Second
	// eagerTime outlasts the minute in which players wait, and in which the room gives way to no other.
	eagerTime = 90 * time.Second
	// gentlePause is between the tries after that.
	gentlePause = 15 * time.Second
	// remindEvery is how often the log says that the tries go on.
	remindEvery = 10 * time.Minute
)

// worthRetrying believes only the relay's own word that the room is lost: an HTTP status may be that of a proxy, or of
// a network's sign-in page. It counts a flood in: after a long stall, even what was paced arrives all at once.
func worthRetrying(err error) bool {
	refusal, refused := errors.AsType[*protocol.Refusal](err)
	return !refused || refusal.Reason.Transient() || refusal.Reason == protocol.ReasonFlood
}

// reconnect has no time limit, since a server that has been down for any time comes back with its rooms.
func reconnect(ctx context.Context, try func() (*uplink, error), log *slog.Logger) (*uplink, error) {
	began, pause, remindAfter := time.Now(), firstPause, eagerTime
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
		link, err := try()
		if err == nil {
			return link, nil
		}
		if !worthRetrying(err) {
			return nil, fmt.Errorf("the room is lost: %w", err)
		}
		down := time.Since(began)
		pause = min(2*pause, longestPause)
		if down >= eagerTime {
			pause = gentlePause
		}
		if down >= remindAfter {
			remindAfter = down + remindEvery
			log.Warn("the link to the relay is still down; the match is kept, and the tries go on until Ctrl-C",
				"down_for", down.Round(time.Second), "trying_every", gentlePause, "error", err)
		}
	}
}
