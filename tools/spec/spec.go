// Package spec helps tests hold the code to what is said of it: the vectors in docs/protocol-vectors.txt, and
// properties.
package spec

import (
	"encoding/hex"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Root returns the top directory of the repository.
func Root() string { return root }

// It is found at the start, since a test may change its directory.
var root = func() string {
	dir, _ := os.Getwd()
	for filepath.Dir(dir) != dir {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}()

var comment = regexp.MustCompile(`--.*`)

// Vector returns the bytes of the block of docs/protocol-vectors.txt that is marked "vector NAME".
func Vector(t testing.TB, name string) []byte {
	t.Helper()
	doc, err := os.ReadFile(filepath.Join(Root(), "docs", "protocol-vectors.txt"))
	if err != nil {
		t.Fatal(err)
	}
	_, block, found := strings.Cut(strings.ReplaceAll(string(doc), "\r", ""), "```vector "+name+"\n")
	if !found {
		t.Fatalf("docs/protocol-vectors.txt has no vector %q", name)
	}
	block, _, _ = strings.Cut(block, "```")
	vector, err := hex.DecodeString(strings.Join(strings.Fields(comment.ReplaceAllString(block, "")), ""))
	if err != nil {
		t.Fatalf("vector %q: %v", name, err)
	}
	return vector
}

var update = flag.Bool("update", false, "rewrite the files that tests compare with")

// Golden fails the test unless the file at path holds got. With -update, it writes the file instead.
func Golden(t testing.TB, path string, got []byte) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, got, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	stored, err := os.ReadFile(path)
	if err != nil || strings.ReplaceAll(string(stored), "\r", "") != string(got) {
		t.Errorf("%s is not what the code does (%v); if that is meant, run this test with -update", path, err)
	}
}

// Check is rapid.Check with the same cases in every run, unless -rapid.seed asks for others.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// Published fails the test unless a page of the docs has rows, which are figures that the test has just measured.
func Published(t testing.TB, page, rows string) {
	t.Helper()
	doc, err := os.ReadFile(filepath.Join(Root(), "docs", page))
	if err != nil || !strings.Contains(strings.ReplaceAll(string(doc), "\r", ""), rows) {
		t.Errorf("docs/%s (%v) should have these rows:\n%s", page, err, rows)
	}
}
