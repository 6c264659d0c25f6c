package backend

import (
	"fmt"
	"time"

	"sallyport/lobby"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/plain"
)

// A Fact is a line of a server's report.
type Fact struct {
	Name, Text string
	Bad        bool // it needs the operator
}

// Facts returns the report in words, but for its limits and operators.
func (r *Report) Facts(now time.Time) []Fact {
	load := r.Load
	facts := []Fact{
		{Name: "version", Text: plain.Text(r.Version)},
		{Name: "uptime", Text: span(time.Duration(r.UptimeSeconds) * time.Second)},
		{Name: "rooms", Text: fmt.Sprintf("%d, with %d playing, %d watching and %s",
			load.Rooms, load.Players, load.Spectators, describe.Counted(load.Bots, "bot"))},
		{Name: "load", Text: fmt.Sprintf("ticks take %.1f%% of the time, %d skipped; %s of memory",
			load.TickPercent, load.SkippedTicks, describe.Bytes(load.MemoryBytes))},
		storeFact(r), certificateFact(r.CertificateEnd, now),
	}
	if len(r.TroubledGames) > 0 {
		facts = append(facts, Fact{"games", describe.TroubledGames(r.TroubledGames), true})
	}
	if until := r.DrainingUntil; !until.IsZero() {
		facts = append(facts, Fact{"draining", "stops within " + span(until.Sub(now)), true})
	}
	return facts
}

func storeFact(r *Report) Fact {
	switch {
	case !r.Store.OK:
		return Fact{"store", "not saving: " + plain.Text(r.Store.Trouble), true}
	case r.Store.Failures > 0:
		return Fact{Name: "store", Text: "saving, after " + describe.Counted(r.Store.Failures, "failure")}
	}
	return Fact{Name: "store", Text: "saving"}
}

func certificateFact(end, now time.Time) Fact {
	const soon = 7 * 24 * time.Hour // any authority's has been renewed by then, unless it is a short-lived one
	switch {
	case end.IsZero():
		return Fact{Name: "certificate", Text: "none: this process serves plain http"}
	case end.Unix() == 0:
		return Fact{"certificate", "none yet; the log says why", true}
	case end.Before(now):
		return Fact{"certificate", "expired on " + end.Format(time.DateOnly), true}
	}
	return Fact{"certificate", "ends on " + end.Format(time.DateOnly) + ", in " + span(end.Sub(now)), end.Sub(now) < soon}
}

// span returns a length of time in its two largest units.
func span(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Hour:
		return fmt.Sprintf("%dm %ds", max(d, 0)/time.Minute, max(d, 0)%time.Minute/time.Second)
	case d < day:
		return fmt.Sprintf("%dh %dm", d/time.Hour, d%time.Hour/time.Minute)
	}
	return fmt.Sprintf("%dd %dh", d/day, d%day/time.Hour)
}

// Nearness returns a word for a limit that is reached or nearly so.
func Nearness(limit lobby.Limit) string {
	switch {
	case limit.Used == 0 || limit.Used*4 < limit.Most*3:
		return ""
	case limit.Used < limit.Most:
		return "near"
	}
	return "reached"
}
