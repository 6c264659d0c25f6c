package server

import (
	"log/slog"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type testGrammar struct {
	Serve struct {
		HTTP  string `default:":8080"`
		Lobby Flags  `embed:""`
	} `cmd:"" default:"withargs"`
	Play struct {
		Name string
	} `cmd:""`
	Arena struct {
		Check struct {
			Files []string `arg:"" placeholder:"FILE"`
		} `cmd:""`
	} `cmd:""`
	Version struct{} `cmd:""`
}

func parseLine(line string) (parsed *testGrammar, logged string, err error) {
	var log strings.Builder
	parsed = new(testGrammar)
	parsed.Serve.Lobby = NewFlags()
	_, err = parse("game", parsed, strings.Fields(line), slog.New(slog.NewTextHandler(&log, nil)))
	return parsed, log.String(), err
}

func setHome(t *testing.T, home string) {
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
}

func TestATildeIsTheHomeDirectoryInEveryPath(t *testing.T) {
	home := t.TempDir()
	setHome(t, home)
	t.Setenv("GAME_NATS_CREDS", "~/creds")
	parsed, _, err := parseLine("--data=~/games --arena-dir=~ --nats-ca= --http=~")
	flags := parsed.Serve.Lobby
	got := []string{flags.Data, flags.ArenaDir, flags.Cluster.NATSCreds, flags.Cluster.NATSCA, parsed.Serve.HTTP}
	if !slices.Equal(got, []string{filepath.Join(home, "games"), home, filepath.Join(home, "creds"), "", "~"}) {
		t.Errorf("got %q, %v", got, err)
	}
	parsed, _, err = parseLine("arena check a ~/b ./~/c ~$draft")
	if got := parsed.Arena.Check.Files; !slices.Equal(got, []string{"a", filepath.Join(home, "b"), "./~/c", "~$draft"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if me, err := user.Current(); err == nil {
		if got, err := expandHome("~"+me.Username+"/a", NewLog()); got != filepath.Join(me.HomeDir, "a") {
			t.Errorf("got %q, %v", got, err)
		}
	}
	setHome(t, "")
	if _, _, err := parseLine("--data=~/games"); err == nil || !strings.Contains(err.Error(), "--data: ") {
		t.Errorf("without a home: %v", err)
	}
}

func TestDataInAFolderCalledTildeStaysInUse(t *testing.T) {
	setHome(t, t.TempDir())
	t.Chdir(t.TempDir())
	if err := os.MkdirAll("~/games", 0o700); err != nil {
		t.Fatal(err)
	}
	parsed, logged, err := parseLine("--data=~/games")
	if parsed.Serve.Lobby.Data != "~/games" || !strings.Contains(logged, "used=./~/games") {
		t.Errorf("the log has %q (%v)", logged, err)
	}
}

func TestAnEmptyVariableIsUnset(t *testing.T) {
	for _, name := range []string{"HTTP", "MINUTES", "RELAY", "MAX_ROOMS", "NATS_CERT"} {
		t.Setenv("GAME_"+name, "")
	}
	parsed, logged, err := parseLine("")
	if err != nil || logged != "" || parsed.Serve.HTTP != ":8080" || parsed.Serve.Lobby.MaxRooms != 16 {
		t.Errorf("got %+v, %v, and the log has %q", parsed.Serve, err, logged)
	}
}

func TestOnlyAVariableThatNothingReadsGetsAWarning(t *testing.T) {
	for entry, want := range map[string]string{
		"GAME_MAXROOMS=3": "did you mean GAME_MAX_ROOMS?", "GAME_HTPT=:1": "did you mean GAME_HTTP?",
		"game_minute=3": "did you mean GAME_MINUTES?", "GAME_PORT=8080": `ignored" variable=GAME_PORT`,

		"GAME_NAME=ann": "", "GAME_MAXROOMS=": "", "GAMES=3": "", "GAME_SERVICE_HOST=10.0.0.1": "",
		"GAME_SERVICE_PORT_HTTP=80": "", "GAME_PORT=tcp://10.0.0.1:80": "", "GAME_PORT_80_TCP_ADDR=10.0.0.1": "",
		"GAME_SSH_PORT=tcp://10.0.0.1:22": "", "GAME_ENV_GAME_DATA=/data": "", "GAME_1_NAME=/web/game_1": "",
	} {
		t.Run(entry, func(t *testing.T) {
			name, value, _ := strings.Cut(entry, "=")
			t.Setenv(name, value)
			if _, logged, err := parseLine(""); err != nil || !strings.Contains(logged, want) || want == "" && logged != "" {
				t.Errorf("the log has %q (%v)", logged, err)
			}
		})
	}
}

func TestAMisspeltWordGetsTheNearest(t *testing.T) {
	for line, want := range map[string]string{
		"serv": "serve", "paly x": "play", "vesrion": "version", "--version": "version", "help": "--help",
		"check a": "arena check", "arena chekc a": "check", "--htpp=:1": "--http", "--relay -data x": "--data",
		"serve --DATA x": "--data", "play --naem x": "--name", "dance": "", "--colour": "", "serve serve": "",
		"play --": "", "play -- x": "",
	} {
		_, _, err := parseLine(line)
		var got string
		if err != nil {
			_, got, _ = strings.Cut(err.Error(), "did you mean ")
		}
		if strings.Trim(got, `"?`) != want {
			t.Errorf("%s: %v, want %q", line, err, want)
		}
	}
}
