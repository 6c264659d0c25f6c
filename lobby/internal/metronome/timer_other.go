//go:build !linux

package metronome

import "time"

func newSystemTimer(time.Duration) timer { return nil }

func newSystemAlarm(_, _ time.Duration) Alarm { return nil }
