package protocol_test

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"sallyport/protocol"
	"sallyport/tools/spec"
)

func TestTheDocumentsDeltas(t *testing.T) {
	var server, client protocol.DeltaCodec
	for i, snapshot := range []protocol.Snapshot{
		{Tick: 602, Applied: 7, Queued: 2}, {Tick: 604, Applied: 300, Queued: 1}, {Tick: 606, Applied: 559, Queued: 0},
	} {
		whole, vector := snapshot.Append(nil), spec.Vector(t, []string{"snapshot", "delta", "next-delta"}[i])
		if got := server.Append(nil, whole); !bytes.Equal(got, vector) {
			t.Fatalf("snapshot %d goes as % x", i, got)
		}
		if i == 0 {
			client.Reset(vector)
			continue
		}
		for _, spoilt := range [][]byte{vector[:len(vector)-1], append(bytes.Clone(vector), 0)} {
			if copied := client; errorOf(copied.Expand(spoilt)) == nil {
				t.Errorf("% x expands", spoilt)
			}
		}
		if got, err := client.Expand(vector); err != nil || !bytes.Equal(got, whole) {
			t.Fatalf("snapshot %d comes back as % x: %v", i, got, err)
		}
	}
	if errorOf(new(protocol.DeltaCodec).Expand([]byte{byte(protocol.TypeDelta)})) == nil {
		t.Error("a Delta expands with nothing before it")
	}
}

func errorOf(_ []byte, err error) error { return err }

func TestAnyRunOfSnapshotsSurvivesItsDeltas(t *testing.T) {
	spec.Check(t, func(t *rapid.T) {
		var server, client protocol.DeltaCodec
		snapshot := []byte{byte(protocol.TypeSnapshot), 0}
		for range 20 {
			if rapid.IntRange(0, 7).Draw(t, "resize") == 0 {
				snapshot = append(snapshot[:1], make([]byte, rapid.SampledFrom([]int{10, 11, 127, 256, 257}).Draw(t, "size"))...)
			}
			for range rapid.IntRange(0, 30).Draw(t, "changes") {
				snapshot[rapid.IntRange(1, len(snapshot)-1).Draw(t, "at")] += rapid.Byte().Draw(t, "by")
			}
			got, err := server.Append([]byte("earlier"), snapshot)[len("earlier"):], error(nil)
			if protocol.TypeOf(got) == protocol.TypeDelta {
				got, err = client.Expand(got)
			} else {
				client.Reset(got)
			}
			if err != nil || !bytes.Equal(got, snapshot) {
				t.Fatalf("% x came back as % x: %v", snapshot, got, err)
			}
		}
	})
}

func FuzzExpand(f *testing.F) {
	f.Add(spec.Vector(f, "snapshot"), spec.Vector(f, "delta"))
	f.Fuzz(func(t *testing.T, base, delta []byte) {
		var deltas protocol.DeltaCodec
		deltas.Reset(append([]byte{byte(protocol.TypeSnapshot)}, base...))
		if got, err := deltas.Expand(delta); err == nil && len(got) != 1+len(base) {
			t.Errorf("%d bytes became %d", 1+len(base), len(got))
		}
	})
}
