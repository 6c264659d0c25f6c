package secrets

import (
	"encoding/hex"
	"testing"
)

const token = "00112233445566778899aabbccddeeff"

func TestWhatIsPastedComesToTheCleanForm(t *testing.T) {
	hexToken := func(text string) string { return hex.EncodeToString(ParseToken(text)) }
	for want, c := range map[string]struct {
		read   func(string) string
		pasted []string
	}{
		"K7QX2": {NormalizeCode, []string{
			"k7q-x2", " K7Q X2\n", "K7QX2.", "“K7QX2”,", "Room K7QX2", "room: k7qx2", "http://host:8080/room/K7QX2.",
			"<https://host/game/watch/k7qx2/>", "host/room/K7QX2#host=" + token, "(http://a/play/?server=b&room=K7QX2&watch)",
			"K7QX2\u200b",
		}},
		OpenCode: {NormalizeCode, []string{
			"open", "http://host:8080/", "https://play.example.", "http://host/play/", "https://host/game/",
		}},
		token: {hexToken, []string{
			token + ".", " 00112233445566778899AABBCCDDEEFF", "http://host/room/K7QX2#host=" + token + ").",
			"ssh -p 2222 host claim " + token,
		}},
		"": {hexToken, []string{"http://host/room/K7QX2", token + "00", token[2:]}},
		"k3v9x2mq7d4hbn6e": {NormalizeReplayID, []string{
			"K3V9X2MQ7D4HBN6E", "k3v9x2mq7d4hbn6e.", "http://host/replay/k3v9x2mq7d4hbn6e/", "a/replay/k3v9x2mq7d4hbn6e?x=1",
		}},
	} {
		for _, pasted := range c.pasted {
			if got := c.read(pasted); got != want {
				t.Errorf("%q is read as %q, want %q", pasted, got, want)
			}
		}
	}
}
