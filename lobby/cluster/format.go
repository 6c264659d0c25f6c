package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"sallyport/lobby/internal/record"
)

// The values of formatKey. A program refuses any that it does not know, so upgrading keeps older nodes out, and tells
// the next node to finish what a crash has interrupted.
var (
	oldFormat = "1"
	upgrading = oldFormat + " to " + ownFormat
	ownFormat = strconv.Itoa(record.Format)
)

// quietWait is how long no node must have been seen before an upgrade. A living node renews its key in that time, even
// if NATS has only just come back.
const quietWait = 2 * renewEvery

var errFormat = errors.New("the cluster's records have format")

// agreeOnFormat returns once the records are in this program's format. Several nodes may upgrade them at once.
func (n *Node) agreeOnFormat(ctx context.Context, b *buckets) error {
	began := time.Now()
	lastSeen := began
	for {
		format, err := readFormat(ctx, b)
		if err != nil {
			return err
		}
		value := string(format.Value())
		// A node that is running meets the old format if NATS is given back older data. The other nodes then run this
		// release too, so there is no need to wait.
		isRunning := n.buckets.Load() != nil
		switch {
		case value == ownFormat:
			return nil
		case value == upgrading:
			err = upgradeMatches(ctx, b.matches)
			if err == nil {
				err = putBack(ctx, b.shared, formatKey, []byte(ownFormat), format.Revision())
			}
		case value != oldFormat:
			return fmt.Errorf("%w %.8s, and this Sallyport reads %s; run the newer one", errFormat, value, ownFormat)
		case isRunning || time.Since(lastSeen) >= quietWait:
			n.log.Info("upgrading the cluster's records", "format", upgrading)
			err = putBack(ctx, b.shared, formatKey, []byte(upgrading), format.Revision())
		case lastSeen.Sub(began) > lease+renewEvery: // the key of a node that was killed would have expired
			return fmt.Errorf("%w %s, and nodes of an older Sallyport are using them; "+
				"stop all nodes once, and then start the new ones", errFormat, value)
		default:
			time.Sleep(redialEvery)
			var alive bool
			alive, err = anyNodeAlive(ctx, b)
			if alive {
				lastSeen = time.Now()
			}
		}
		if err != nil {
			return err
		}
	}
}

// readFormat gives a new cluster this program's format.
func readFormat(ctx context.Context, b *buckets) (jetstream.KeyValueEntry, error) {
	ctx, cancel := context.WithTimeout(ctx, openWait)
	defer cancel()
	_, err := agree(ctx, b.shared, formatKey, ownFormat)
	if err != nil {
		return nil, err
	}
	return b.shared.Get(ctx, formatKey)
}

func anyNodeAlive(ctx context.Context, b *buckets) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, answerWait)
	defer cancel()
	nodes, err := entriesOf(ctx, b.nodes, jetstream.IgnoreDeletes())
	return len(nodes) > 0, err
}

// upgradeMatches writes every match again, the oldest first, since a tidy goes by the order of the writes.
func upgradeMatches(ctx context.Context, matches jetstream.KeyValue) error {
	reading, cancel := context.WithTimeout(ctx, catchUpWait)
	defer cancel()
	entries, err := entriesOf(reading, matches, jetstream.IgnoreDeletes())
	if err != nil {
		return err
	}
	ended := map[string]time.Time{}
	for _, entry := range entries {
		var played record.Match
		_ = json.Unmarshal(entry.Value(), &played) // a damaged record counts as the oldest
		ended[entry.Key()] = played.Ended
	}
	byEnd := func(a, b jetstream.KeyValueEntry) int { return ended[a.Key()].Compare(ended[b.Key()]) }
	slices.SortStableFunc(entries, byEnd)
	shares := record.NewShares()
	for _, entry := range entries {
		err := putBack(ctx, matches, entry.Key(), record.UpgradeMatch(entry.Value(), shares), entry.Revision())
		if err != nil {
			return err
		}
	}
	return nil
}
