package bans

import "testing"

func FuzzParseNetwork(f *testing.F) {
	for _, seed := range []string{"203.0.113.7", "10.1.2.3/16", "[::1]:80", "::ffff:1.2.3.4/120", "fe80::1%eth0", "::/0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		network, refusal := ParseNetwork(typed)
		if refusal != nil {
			return
		}
		if again, _ := ParseNetwork(network.String()); again != network || network.Bits() < widestIPv4 {
			t.Errorf("%q is %v, which reads as %v", typed, network, again)
		}
	})
}
