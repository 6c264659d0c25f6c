// Package metrics serves a lobby's figures to Prometheus, and pprof beside them.
package metrics

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"sallyport/lobby"
)

// Sources are where the figures come from. They are asked only when somebody looks.
type Sources struct {
	Lobby    *lobby.Lobby
	Traffic  func() (received, sent int64) // WebSocket bytes
	Consoles func() int                    // SSH sessions
	// CertificateEnd returns when the certificate expires, or the zero time if there is none. It may be nil.
	CertificateEnd func() time.Time
}

// A Server has the figures that must be gathered as they happen, and serves them with the rest.
type Server struct {
	late, took prometheus.Histogram
	http       http.Server
}

// New returns a Server that is not yet listening.
func New() *Server {
	histogram := func(name, help string) prometheus.Histogram {
		// From 0.06 ms to 130, with a tick's own length among the bounds.
		buckets := prometheus.ExponentialBuckets(1.0/60/256, 2, 12)
		return prometheus.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets})
	}
	return &Server{
		late: histogram("sallyport_tick_lateness_seconds", "How long after it was due a tick began."),
		took: histogram("sallyport_tick_duration_seconds", "How long a tick of all rooms took."),
		http: http.Server{ReadTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute},
	}
}

// OnTick is for lobby.Config.
func (s *Server) OnTick(late, took time.Duration) {
	s.late.Observe(late.Seconds())
	s.took.Observe(took.Seconds())
}

// Serve answers /metrics and /debug/pprof/ on l. It returns nil after Shutdown.
func (s *Server) Serve(l net.Listener, sources Sources) error {
	registry := prometheus.NewRegistry()
	registry.MustRegister(s.late, s.took, prometheus.CollectorFunc(sources.collect),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	s.http.Handler = mux
	if err := s.http.Serve(l); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Shutdown stops serving at once: a profile that is being taken is not worth waiting for.
func (s *Server) Shutdown(context.Context) error { return s.http.Close() }

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("sallyport_"+name, help, labels, nil)
}

var (
	rooms      = describe("rooms", "Rooms, the open match included.")
	players    = describe("players", "People in seats.")
	bots       = describe("bots", "Bots in seats.")
	spectators = describe("spectators", "People who watch.")
	relays     = describe("relay_rooms", "Those of the rooms that players host.")
	guests     = describe("relay_guests", "Those of the players and spectators who are in such rooms.")
	consoles   = describe("consoles", "SSH sessions.")
	skipped    = describe("skipped_ticks_total", "Ticks that the clock was too far behind to play.")
	repeated   = describe("repeated_commands_total", "Ticks on which a player's command was late.")
	cut        = describe("cut_commands_total", "Commands dropped from a pile-up.")
	traffic    = describe("websocket_bytes_total", "WebSocket bytes, framing included.", "direction")
	closes     = describe("closes_total", "Connections refused or ended by the server.", "reason")
	saving     = describe("saving", "1 while changes are being saved, and 0 while the store fails.")
	failures   = describe("save_failures_total", "Saves that failed.")
	draining   = describe("draining", "1 while the server drains.")
	expiry     = describe("certificate_expiry_timestamp_seconds", "When the certificate for https expires.")
)

func oneIf(is bool) int {
	if is {
		return 1
	}
	return 0
}

func (s Sources) collect(out chan<- prometheus.Metric) {
	o := s.Lobby.OverviewHere()
	for desc, n := range map[*prometheus.Desc]int{
		rooms: len(o.Rooms), players: o.Players, bots: o.Bots, spectators: o.Spectators, consoles: s.Consoles(),
		relays: o.RelayRooms, guests: o.RelayGuests,
		saving: oneIf(s.Lobby.SaveTrouble() == ""), draining: oneIf(!s.Lobby.Draining().IsZero()),
	} {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(n))
	}
	if s.CertificateEnd != nil && !s.CertificateEnd().IsZero() {
		out <- prometheus.MustNewConstMetric(expiry, prometheus.GaugeValue, float64(s.CertificateEnd().Unix()))
	}
	count := func(desc *prometheus.Desc, n int64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, float64(n), labels...)
	}
	received, sent := s.Traffic()
	count(skipped, int64(o.SkippedTicks))
	count(repeated, int64(o.Commands.Repeated))
	count(cut, int64(o.Commands.Cut))
	count(traffic, received, "received")
	count(traffic, sent, "sent")
	count(failures, int64(o.SaveFailures))
	for reason, n := range o.Closes {
		count(closes, int64(n), reason)
	}
}
