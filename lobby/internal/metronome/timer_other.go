//go:build !linux

package metronome

import "time"

func newSystemAlarm(_, _ time.Duration) Alarm { return nil }
