package folder

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// tarOf makes a tar of files that hold their own base names. One whose name ends in @ is a link.
func tarOf(names ...string) []byte {
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	for _, name := range names {
		header, content := &tar.Header{Name: name}, []byte(filepath.Base(name))
		switch {
		case strings.HasSuffix(name, "/"):
			header.Typeflag, content = tar.TypeDir, nil
		case strings.HasSuffix(name, "@"):
			header.Typeflag, header.Linkname, content = tar.TypeSymlink, "/etc/passwd", nil
		case strings.HasSuffix(name, "="):
			header.Typeflag, header.Linkname, content = tar.TypeLink, "game/rules.js", nil
		case strings.HasSuffix(name, ".huge"):
			content = make([]byte, MaxBytes)
		}
		header.Size = int64(len(content))
		_ = w.WriteHeader(header)
		_, _ = w.Write(content)
	}
	_ = w.Close()
	return packed.Bytes()
}

func zipped(plain []byte) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write(plain)
	_ = w.Close()
	return packed.Bytes()
}

var game = []string{"game/rules.js", "game/page.js", "game/art/a.png"}

func TestEveryWayToPackAGameGivesTheSameVersion(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "Game")
	for name, content := range map[string]string{
		"rules.js": "\ufeff\ufeffrules.js", "page.js": "\xff\xfep\x00a\x00g\x00e\x00.\x00j\x00s\x00", "art/a.png": "a.png",
		".env": "secret", ".git/config": "secret", "rules.js~": "", "Thumbs.db": "", "node_modules/x/a.js": "",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := Read(dir + "/")
	if err != nil || want.Name != "game" || len(want.Files) != len(game) || !IsVersion(want.Version) {
		t.Fatalf("%+v, %v", want, err)
	}
	for name, archive := range map[string][]byte{
		"our own":   want.Pack(),
		"gzipped":   zipped(tarOf(game...)),
		"from here": tarOf("./", "./game/", "./game/page.js", "./game/rules.js", "./game/art/a.png"),
		"from afar": tarOf("home/ann/game/art/a.png", "home/ann/game/page.js", "home/ann/game/rules.js"),
		"cluttered": tarOf(append(game, "._game", "game/._rules.js", "game/.git/x.huge", "game/node_modules/.bin/x@")...),
	} {
		if got, err := Unpack(bytes.NewReader(archive)); err != nil || got.Version != want.Version {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}

	if err := os.Symlink(os.DevNull, filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(dir); err == nil || !strings.Contains(err.Error(), "is a link") {
		t.Errorf("with a link: %v", err)
	}
}

func TestWhatIsNoGameIsRefusedWithItsCause(t *testing.T) {
	whole := tarOf(game...)
	var many []string
	for i := range maxFiles {
		many = append(many, "game/"+strings.Repeat("a", i%100+1)+string(rune('a'+i/100))+".txt")
	}
	for want, archives := range map[string][][]byte{
		"not a whole tar": {nil, []byte("export const setup"), whole[:515], {0x1f, 0x8b, 0}},
		"leads out":       {tarOf(append(game, "game/../x")...), tarOf(append(game, "/etc/x")...), tarOf(`game\..\..\x`)},
		"a server's data": {tarOf(append(game, "game/data/store.db")...),
			tarOf(append(game, "game/-----BEGIN PRIVATE KEY-----")...)},
		"is a link":      {tarOf(append(game, "game/x@")...), tarOf(append(game, "game/x=")...)},
		"the 8 MB":       {tarOf(append(game, "game/x.huge")...)},
		"limit of 32 MB": {zipped(tarOf(append(game, slices.Repeat([]string{"game/.git/x.huge"}, 4)...)...))},
		"500 files":      {tarOf(append(many, game...)...)},
		"one folder":     {tarOf("rules.js", "page.js"), tarOf(append(game, "other/rules.js")...)},
		"called page.js": {tarOf("game/rules.js")},
		`rename "Rules`:  {tarOf("game/Rules.js", "game/page.js")},
		"will not do":    {tarOf("my game/rules.js", "my game/page.js")},
	} {
		for i, archive := range archives {
			if _, err := Unpack(bytes.NewReader(archive)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("tar %d gives %v, want %q", i, err, want)
			}
		}
	}
}

func TestAGameThatIsReadCanBeStoredAndReadBack(t *testing.T) {
	longest := strings.Repeat("a", maxPathBytes)
	for _, test := range []struct{ file, content, refusal string }{
		{longest, "", ""},
		{longest + "a", "", "cannot be the name"},
		{"words.json", "\xff\xfe" + strings.Repeat("\x2b\x73", MaxBytes/3+1), "the 8 MB"}, // 猫 has 3 bytes in UTF-8
	} {
		read, err := ReadFS("game", fstest.MapFS{Rules: {}, Page: {}, test.file: {Data: []byte(test.content)}})
		if err == nil {
			if stored, err := Unpack(bytes.NewReader(read.Pack())); err != nil || stored.Version != read.Version {
				t.Errorf("a game with %.12s is read, but not read back: %v", test.file, err)
			}
		}
		if (err == nil) != (test.refusal == "") || err != nil && !strings.Contains(err.Error(), test.refusal) {
			t.Errorf("a game with %.12s gives %v, want %q", test.file, err, test.refusal)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(tarOf(game...))
	f.Add(zipped(tarOf(append(game, "game/x@")...)))
	f.Fuzz(func(t *testing.T, archive []byte) {
		got, err := Unpack(bytes.NewReader(archive))
		if err != nil {
			return
		}
		for name := range maps.Keys(got.Files) {
			if !fs.ValidPath(name) {
				t.Errorf("it has a file %q", name)
			}
		}
		if again, err := Unpack(bytes.NewReader(got.Pack())); err != nil || again.Version != got.Version {
			t.Errorf("packed again, it gives %+v, %v", again, err)
		}
	})
}
