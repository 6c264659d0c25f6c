// Package faults is the fault simulator: real rooms and real clients in one goroutine, on simulated time, over links
// that delay, stall, break and vanish, on a server that is stopped and killed. A seed is a whole run: faults, then
// healing, then a check that all agree.
//
//	go test ./tools/faults -seeds 10000 -timeout 0   # a long run
//	go test ./tools/faults -seed 1234 -v             # one run, with its story
package faults
