package server

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"
)

func TestAnyNameGivesUsableVariablesAndADirectory(t *testing.T) {
	state := t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	for name, want := range map[string]struct{ variable, dir string }{
		"tag": {"TAG_MAX_ROOMS", "tag"}, "My-Game": {"MY_GAME_MAX_ROOMS", "My-Game"},
		"Freeze Tag": {"FREEZE_TAG_MAX_ROOMS", "freeze-tag"}, " Ann's: tag! ": {"ANN_S_TAG_MAX_ROOMS", "ann-s-tag"},
		"tag.io": {"TAG_IO_MAX_ROOMS", "tag.io"}, "../a/b": {"A_B_MAX_ROOMS", "a-b"}, "..": {"GAME_MAX_ROOMS", "game"},
		"2048": {"GAME_2048_MAX_ROOMS", "2048"}, "Cafés": {"CAF_S_MAX_ROOMS", "Cafés"}, "鬼ごっこ": {"GAME_MAX_ROOMS", "鬼ごっこ"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(want.variable, "3")
			flags := parseFlags(t, name)
			dir, err := dataDirectory(flags.Data, flags.program)
			if flags.MaxRooms != 3 || dir != filepath.Join(state, want.dir) {
				t.Errorf("--max-rooms is %d, and the data is in %s (%v)", flags.MaxRooms, dir, err)
			}
		})
	}
}

func TestDataUnderTheNameAsWrittenStaysInUse(t *testing.T) {
	state := t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	written := filepath.Join(state, "Freeze Tag")
	if err := os.MkdirAll(filepath.Join(written, "ssh"), 0o700); err != nil {
		t.Fatal(err)
	}
	if dir, err := dataDirectory("", "Freeze Tag"); dir != written {
		t.Errorf("the data is in %s (%v)", dir, err)
	}
	t.Setenv("FREEZE_TAG_DATA", "")
	t.Setenv("FREEZE TAG_DATA", "/data")
	if got := parseFlags(t, "Freeze Tag").Data; got != "/data" {
		t.Errorf("--data is %q", got)
	}
}

func parseFlags(t *testing.T, name string) *Flags {
	t.Helper()
	flags := NewFlags()
	if _, err := parse(name, &flags, nil, slog.New(slog.DiscardHandler)); err != nil {
		t.Fatal(err)
	}
	return &flags
}
