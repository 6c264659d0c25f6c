package watchdog_test

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"sallyport/lobby/internal/watchdog"
)

func TestHoldersThatAreOnlySlowKeepTheLock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lock, ran := watchdog.New(func(<-chan struct{}) { t.Error("it was given up") }), 0
		var holders sync.WaitGroup
		for range 10 {
			holders.Go(func() {
				lock.Watch(func() {
					time.Sleep(watchdog.Limit * 3 / 4)
					ran++
				})
			})
		}
		holders.Wait()
		if ran != 10 {
			t.Errorf("%d ran", ran)
		}
	})
}

func TestAHolderThatHangsLetsAllWaitersGoAndIsTheLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hangs []<-chan struct{}
		lock, release := watchdog.New(func(returned <-chan struct{}) { hangs = append(hangs, returned) }), make(chan int)
		go lock.Hold(func() { <-release })
		synctest.Wait()

		began, tooLate := time.Now(), func() { t.Error("somebody got the lock afterwards") }
		var waiters sync.WaitGroup
		for _, wait := range []func(func()){lock.Hold, lock.Watch, lock.Watch} {
			waiters.Go(func() { wait(tooLate) })
		}
		waiters.Wait()
		if time.Since(began) != watchdog.Limit || len(hangs) != 1 {
			t.Fatalf("it was given up %d times, after %v", len(hangs), time.Since(began))
		}
		close(release)
		<-hangs[0]
		lock.Hold(tooLate)
		lock.Watch(tooLate)
	})
}
