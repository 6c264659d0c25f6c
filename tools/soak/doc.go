// Package soak tests the whole server on loopback, with one honest match among clients that misbehave in every way.
//
//	go test ./tools/soak -v -soak 60s -snapshots 29
package soak
