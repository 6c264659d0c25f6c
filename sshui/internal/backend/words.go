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

// Facts returns the report in words, without its limits and operators.
func (r *Report) Facts(now time.Time) []Fact {
	load := r.Load
	facts := []Fact{
		{Name: "version", Text: plain.Text(r.Version)},
		{Name: "uptime", Text: durationText(time.Duration(r.UptimeSeconds) * time.Second)},
		{Name: "rooms", Text: fmt.Sprintf("%d, with %d playing, %d watching and %s",
			load.Rooms, load.Players, load.Spectators, describe.Plural(load.Bots, "bot"))},
		{Name: "load", Text: fmt.Sprintf("ticks take %.1f%% of the time, %d skipped; %s of memory",
			load.TickPercent, load.SkippedTicks, describe.Bytes(load.MemoryBytes))},
		storeFact(r), certificateFact(r.CertificateEnd, now),
	}
	if len(r.TroubledGames) > 0 {
		facts = append(facts, Fact{"games", describe.TroubledGames(r.TroubledGames), true})
	}
	if until := r.DrainingUntil; !until.IsZero() {
		facts = append(facts, Fact{"draining", "stops within " + durationText(until.Sub(now)), true})
	}
	return facts
}

func storeFact(r *Report) Fact {
	switch {
	case !r.Store.OK:
		return Fact{"store", "not saving: " + plain.Text(r.Store.Trouble), true}
	case r.Store.Failures > 0:
		return Fact{Name: "store", Text: "saving, after " + describe.Plural(r.Store.Failures, "failure")}
	}
	return Fact{Name: "store", Text: "saving"}
}

func certificateFact(end, now time.Time) Fact {
	const soon = 7 * 24 * time.Hour // only a short-lived certificate is not renewed by then
	switch {
	case end.IsZero():
		return Fact{Name: "certificate", Text: "none: this process serves plain http"}
	case end.Unix() == 0:
		return Fact{"certificate", "none yet; the log says why", true}
	case end.Before(now):
		return Fact{"certificate", "expired on " + end.Format(time.DateOnly), true}
	}
	left := end.Sub(now)
	return Fact{"certificate", "ends on " + end.Format(time.DateOnly) + ", in " + durationText(left), left < soon}
}

// durationText returns a length of time in its two largest units.
func durationText(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Hour:
		return fmt.Sprintf("%dm %ds", max(d, 0)/time.Minute, max(d, 0)%time.Minute/time.Second)
	case d < day:
		return fmt.Sprintf("%dh %dm", d/time.Hour, d%time.Hour/time.Minute)
	}
	return fmt.Sprintf("%dd %dh", d/day, d%day/time.Hour)
}

// LimitState returns a word for a limit that is reached or nearly so.
func LimitState(limit lobby.Limit) string {
	switch {
	case limit.Used == 0 || limit.Used*4 < limit.Most*3:
		return ""
	case limit.Used < limit.Most:
		return "near"
	}
	return "reached"
}
