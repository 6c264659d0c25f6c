package cluster

import (
	"errors"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

func TestTheOriginOfANodeThatHasGoneEnds(t *testing.T) {
	n, err := connect(t, startNATS(t), 1e6)
	must(t, err)
	shared, former := n.buckets.Load().shared, originPrefix+keyOf("http://former.example")
	_, err = shared.PutString(t.Context(), former, "http://former.example")
	must(t, err)
	for _, since := range []time.Duration{-time.Hour, time.Hour} {
		must(t, n.tidyOrigins(t.Context(), time.Now().Add(since)))
		if _, err := shared.Get(t.Context(), former); errors.Is(err, jetstream.ErrKeyNotFound) != (since > 0) {
			t.Errorf("with those from before %v deleted: %v", since, err)
		}
		_, err = shared.Get(t.Context(), originPrefix+keyOf(n.url))
		must(t, err)
	}
}
