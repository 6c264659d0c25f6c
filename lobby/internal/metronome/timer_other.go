//go:build !linux

package metronome

import "time"

func newSystemTimer() timer { return nil }

func newSystemAlarm(time.Duration) Alarm { return nil }
