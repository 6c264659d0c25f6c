package console

import (
	"fmt"
	"time"
)

// ageStep is the precision of an age. A finer step would have an idle screen drawn every second.
const ageStep = 10 * time.Second

const day = 24 * time.Hour

// A clock puts times into words: in the client's zone if the client has named a zone, and otherwise by how far off they
// are.
type clock struct {
	now   func() time.Time
	zone  *time.Location // may be nil
	shown time.Time      // the time that ages are counted from; it moves by ageStep or more
}

// advance moves the clock on, and reports whether the ages on the screen may have changed.
func (c *clock) advance() bool {
	now := c.now()
	if now.Sub(c.shown) < ageStep {
		return false
	}
	c.shown = now
	return c.zone == nil
}

// note returns the label for a column of stamps: the time zone, or that they are ages.
func (c *clock) note() string {
	if c.zone == nil {
		return "how long ago"
	}
	return c.shown.In(c.zone).Format("MST")
}

// stamp returns an event's time. All stamps have the same width.
func (c *clock) stamp(t time.Time) string {
	switch ago := c.shown.Sub(t); {
	case c.zone != nil:
		return t.In(c.zone).Format(time.TimeOnly)
	case ago < ageStep:
		return "now"
	case ago < time.Minute:
		return fmt.Sprintf("%2.0fs", ago.Truncate(ageStep).Seconds())
	default:
		return fmt.Sprintf("%3s", age(ago))
	}
}

// date returns a time that may be days away, in the past or the future. It takes twelve cells at most.
func (c *clock) date(t time.Time) string {
	switch ago := c.now().Sub(t); {
	case c.zone != nil:
		return t.In(c.zone).Format("Jan _2 15:04")
	case ago < 0:
		return "in " + timeLeft(-ago)
	case ago < time.Minute:
		return "just now"
	default:
		return age(ago) + " ago"
	}
}

// deadline returns the words for the latest time at which something will happen.
func (c *clock) deadline(t time.Time) string {
	if c.zone != nil {
		return "by " + t.In(c.zone).Format("15:04:05 MST")
	}
	return "within " + timeLeft(t.Sub(c.now()))
}

// timeLeft returns the time that is left. It rounds up to a minute, so that a ban just set for an hour reads as an
// hour.
func timeLeft(d time.Duration) string { return age(max(d, 1) + time.Minute - 1) }

func age(d time.Duration) string {
	switch {
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return fmt.Sprintf("%dd", d/day)
}
