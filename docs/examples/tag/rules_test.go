package main

import (
	"testing"

	"sallyport/match/game"
	"sallyport/match/gametest"
)

func TestTag(t *testing.T) {
	if err := gametest.TestMode(modes(nil)[0]); err != nil {
		t.Fatal(err)
	}
}

func TestAReloadDoesNotGetRidOfBeingIt(t *testing.T) {
	mode := modes(nil)[0]
	runner := mode.Start(game.Params{Rules: mode.Rules})
	runner.Join(0, game.Score{})
	runner.Join(1, game.Score{})
	runner.Play(&game.Moves{}, nil) // the first seat becomes it
	kept := runner.Keep(0)
	runner.Leave(0)
	runner.Play(&game.Moves{}, nil)
	runner.Return(2, kept)
	if it := runner.Game.(*tag).it; it != 2 {
		t.Errorf("seat %d is it", it)
	}
}
