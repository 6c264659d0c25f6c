package console

import (
	"fmt"
	"time"
)

// ageStep is how exact an age is. A finer one would have an idle screen drawn every second.
const ageStep = 10 * time.Second

// A clock puts times into words: in the client's zone if it has named one, and otherwise by how far off they are.
type clock struct {
	now   func() time.Time
	zone  *time.Location // may be nil
	shown time.Time      // the present, as the screens have it
}

// advance reports whether times may now read differently.
func (c *clock) advance() bool {
	now := c.now()
	if now.Sub(c.shown) < ageStep {
		return false
	}
	c.shown = now
	return c.zone == nil
}

// note says what stamps mean.
func (c *clock) note() string {
	if c.zone == nil {
		return "how long ago"
	}
	return c.shown.In(c.zone).Format("MST")
}

// stamp is for an event. All have the same width.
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

// date is for what may be days off, either way. It takes twelve cells at most.
func (c *clock) date(t time.Time) string {
	switch ago := c.now().Sub(t); {
	case c.zone != nil:
		return t.In(c.zone).Format("Jan _2 15:04")
	case ago < 0:
		return "in " + ahead(-ago)
	case ago < time.Minute:
		return "just now"
	default:
		return age(ago) + " ago"
	}
}

// deadline is for the latest that something will happen.
func (c *clock) deadline(t time.Time) string {
	if c.zone != nil {
		return "by " + t.In(c.zone).Format("15:04:05 MST")
	}
	return "within " + ahead(t.Sub(c.now()))
}

// ahead rounds up to a minute, so that what has just been set for an hour reads as an hour.
func ahead(d time.Duration) string { return age(max(d, 1) + time.Minute - 1) }

func age(d time.Duration) string {
	switch {
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return fmt.Sprintf("%dd", d/(24*time.Hour))
}
