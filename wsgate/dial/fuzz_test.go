package dial

import (
	"net/url"
	"testing"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"localhost:8080", "<https://example.com/game/room/K7QX2#host=00>.", "wss://[::1]/watch/k7qx2/", "x/replay/abc",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pasted string) {
		link, err := Parse(pasted)
		if err != nil {
			return
		}
		if _, err := url.Parse(link.Server() + link.Path()); err != nil {
			t.Errorf("%q is taken for %+v, which cannot be dialled: %v", pasted, link, err)
		}
	})
}
