package command

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// A duration is a time.Duration that may also be given in days.
type duration time.Duration

func (l *duration) UnmarshalText(text []byte) error {
	typed, scale := string(text), duration(1)
	if days, ok := strings.CutSuffix(typed, "d"); ok && strings.Trim(days, "0123456789.") == "" {
		typed, scale = days+"h", 24
	}
	length, err := time.ParseDuration(typed)
	if err != nil || length <= 0 || duration(length) > math.MaxInt64/scale {
		return fmt.Errorf("expected a time such as 30m, 12h or 7d, not %q", text)
	}
	*l = duration(length) * scale
	return nil
}

// A pastTime is given as a date, or by how long ago it was. A date without a zone is in UTC, as commands print dates.
type pastTime struct{ at time.Time }

func (m *pastTime) UnmarshalText(text []byte) (err error) {
	var ago duration
	if err := ago.UnmarshalText(text); err == nil {
		m.at = time.Now().Add(-time.Duration(ago))
		return nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		m.at, err = time.Parse(layout, strings.Replace(strings.ToUpper(string(text)), " ", "T", 1))
		if err == nil {
			return nil
		}
	}
	return fmt.Errorf("expected how long ago, such as 3h or 7d, or a date such as 2030-01-02 or 2030-01-02T18:00, not %q",
		text)
}
