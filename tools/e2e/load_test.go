package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

type loadReport struct {
	Rooms, Refused     int
	FirstFailure       string                   `json:"first_failure"`
	SnapshotsPerSecond float64                  `json:"snapshots_per_second"`
	RoundTripMs        struct{ Median float64 } `json:"round_trip_ms"`
	BytesSent          int64                    `json:"bytes_sent"`
}

func TestLoadPlaysAndTheMetricsShowIt(t *testing.T) {
	for _, transport := range []string{"--portable-sockets=false", "--portable-sockets"} {
		s := serve(t, transport, "--conns-per-address", "12", "--metrics", "127.0.0.1:0")
		metrics := "http://" + s.output.waitMatch(t, `serving metrics" address=(\S+)`)[1]
		play := func(args ...string) (report loadReport, status int) {
			cmd := program(t, append([]string{"load", s.url, "--json", "--duration", "2s"}, args...)...)
			out, _ := cmd.Output()
			if err := json.Unmarshal(out, &report); err != nil {
				t.Fatalf("load printed %q: %v", out, err)
			}
			return report, cmd.ProcessState.ExitCode()
		}

		r, status := play("--players", "10", "--mode", "gunrace", "--delay", "80ms", "--jitter", "5ms")
		if status != 0 || r.Rooms != 2 || r.SnapshotsPerSecond == 0 || r.RoundTripMs.Median < 80 || r.BytesSent == 0 {
			t.Errorf("%s: status %d, %+v", transport, status, r)
		}
		// Its two rooms wait a minute for it, and an address may have no third.
		if r, status = play("--players", "3"); status != 1 || r.Refused != 3 || !strings.Contains(r.FirstFailure, "rooms") {
			t.Errorf("%s: past the limit: status %d, %+v", transport, status, r)
		}

		text := get(t, metrics+"/metrics")
		for _, want := range []string{
			`rooms 3`, `players \d+`, `consoles 0`, `closes_total{reason="room-limit"} 1`, `skipped_ticks_total \d+`,
			`websocket_bytes_total{direction="sent"} [1-9]`, `websocket_bytes_total{direction="received"} [1-9]`,
			`tick_duration_seconds_count [1-9]`, `tick_lateness_seconds_count [1-9]`,
		} {
			if !regexp.MustCompile(`\nsallyport_` + want).MatchString(text) {
				t.Errorf("%s: the metrics lack %s", transport, want)
			}
		}
		if !strings.Contains(get(t, metrics+"/debug/pprof/goroutine?debug=1"), "runClock") ||
			strings.Contains(get(t, s.url+"/debug/pprof/"), "goroutine") {
			t.Errorf("%s: pprof is not on the metrics' listener alone", transport)
		}
	}
}

func get(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}
