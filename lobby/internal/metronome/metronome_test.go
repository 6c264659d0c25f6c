package metronome

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestItCatchesUpAFewBeatsAndSkipsMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		m := &Metronome{period: time.Second, due: start, timer: goTimer{}}
		defer m.Stop()
		for i, step := range []struct{ busy, due, at, skipped int }{
			{0, 1, 1, 0}, {3, 2, 4, 0}, {0, 3, 4, 0}, {0, 4, 4, 0}, {0, 5, 5, 0}, {9, 14, 14, 8}, {0, 15, 15, 0},
		} {
			time.Sleep(time.Duration(step.busy) * time.Second)
			due, skipped := m.Wait(2)
			dueAfter, at := int(due.Sub(start).Seconds()), int(time.Since(start).Seconds())
			if dueAfter != step.due || at != step.at || skipped != step.skipped {
				t.Fatalf("step %d: due after %d s, at %d, skipping %d", i, dueAfter, at, skipped)
			}
		}
	})
}

func TestTheSystemsTimerIsNeverEarlyAndAllocatesNothing(t *testing.T) {
	m := New(time.Millisecond)
	defer m.Stop()
	alarm := NewAlarm(time.Hour)
	defer alarm.Wait()
	defer alarm.Stop()
	if n := testing.AllocsPerRun(20, func() {
		alarm.Set(time.Hour)
		if due, _ := m.Wait(0); time.Now().Before(due) {
			t.Error("a beat came early")
		}
	}); n != 0 {
		t.Errorf("a beat allocates %v times", n)
	}
}

func TestAnAlarmRingsOnlyOnceItIsNoLongerSetAnew(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, alarm := time.Now(), newTimerAlarm(time.Second)
		go func() {
			for range 5 {
				time.Sleep(2 * time.Second)
				alarm.Set(3 * time.Second)
			}
		}()
		for _, want := range []time.Duration{13 * time.Second, 14 * time.Second} {
			if !alarm.Wait() || time.Since(start) != want {
				t.Errorf("it rang after %v, want %v", time.Since(start), want)
			}
		}
	})
}

func TestTheSystemsAlarmIsNeverEarlyAndCanBeStopped(t *testing.T) {
	const after = 20 * time.Millisecond
	alarm := NewAlarm(time.Hour)
	alarm.Set(after)
	alarm.Wait()
	postponed := time.Now()
	alarm.Set(after)
	if !alarm.Wait() || time.Since(postponed) < after {
		t.Errorf("it rang after %v", time.Since(postponed))
	}
	go alarm.Stop()
	if alarm.Wait() {
		t.Error("it rang, although it was stopped")
	}
}
