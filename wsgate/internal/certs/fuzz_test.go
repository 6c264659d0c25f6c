package certs

import (
	"path/filepath"
	"testing"
)

// The domain names a file in the data directory.
func FuzzParseDomain(f *testing.F) {
	for _, seed := range []string{"play.example.com", "https://Play.Example.com./", "bücher.example", "../x", "1.2.3.4"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		domain, err := ParseDomain(typed)
		if err != nil {
			return
		}
		if again, _ := ParseDomain(domain); again != domain || filepath.Base(domain) != domain || !filepath.IsLocal(domain) {
			t.Errorf("%q is %q, which reads as %q", typed, domain, again)
		}
	})
}
