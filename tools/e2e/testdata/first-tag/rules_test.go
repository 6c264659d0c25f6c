package main

import (
	"testing"

	"sallyport/match/gametest"
)

func TestTag(t *testing.T) {
	if err := gametest.TestMode(modes(nil)[0]); err != nil {
		t.Fatal(err)
	}
}
