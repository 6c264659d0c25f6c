package backup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"sallyport/lobby/store"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// released returns the tar that the last release of format 1 wrote. The file is never rewritten.
func released(t testing.TB) []byte {
	file, err := os.Open("testdata/format-1.tgz")
	must(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	must(t, err)
	plain, err := io.ReadAll(unzipped)
	must(t, err)
	return plain
}

func gzipped(t testing.TB, plain []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(plain)
	must(t, err)
	must(t, w.Close())
	return packed.Bytes()
}

// repacked returns the released backup with a prefix to each name, after some more entries that are filled with zeros.
func repacked(t testing.TB, prefix string, more ...tar.Header) []byte {
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	for _, header := range more {
		must(t, w.WriteHeader(&header))
		_, err := w.Write(make([]byte, header.Size))
		must(t, err)
	}
	for r := tar.NewReader(bytes.NewReader(released(t))); ; {
		header, err := r.Next()
		if err != nil {
			break
		}
		header.Name, header.Mode = prefix+header.Name, 0o777
		must(t, w.WriteHeader(header))
		_, err = io.Copy(w, r)
		must(t, err)
	}
	must(t, w.Close())
	return packed.Bytes()
}

// tree returns the mode and the content of all that is in a directory.
func tree(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		must(t, err)
		info, err := entry.Info()
		must(t, err)
		content, _ := os.ReadFile(filepath.Join(dir, name)) // a folder has none
		all[name] = fmt.Sprintf("%v %s", info.Mode(), content)
		return nil
	}))
	return all
}

func restore(t *testing.T, file []byte) (dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "new", "data")
	_, err := Restore(bytes.NewReader(file), dir, false)
	must(t, err)
	return dir
}

func TestAReleasedBackupIsRestoredHoweverItWasRepacked(t *testing.T) {
	dir := restore(t, released(t))
	want := tree(t, dir)
	const names = "[. operators replays replays/7vez9sus3cybgags.replay replays/fuca7s8a9xnbes8q.replay " +
		"replays/v7cfg39qbtzxpw9f.replay ssh ssh/host_ed25519 store.db]"
	if got := fmt.Sprint(slices.Sorted(maps.Keys(want))); got != names {
		t.Errorf("it has %s", got)
	}
	for name, file := range want {
		if file[4:10] != "------" && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %.10s", name, file)
		}
	}
	info, err := os.Stat(filepath.Join(dir, "replays", "fuca7s8a9xnbes8q.replay"))
	must(t, err)
	if written := info.ModTime().UTC().Format(time.DateOnly + " 15:04"); written != "2026-12-31 08:42" {
		t.Errorf("a replay has the time %s", written)
	}
	for name, file := range map[string][]byte{
		"gzipped":      gzipped(t, released(t)),
		"padded":       append(released(t), make([]byte, 10240)...),
		"with ./":      repacked(t, "./", tar.Header{Name: "./", Typeflag: tar.TypeDir}, tar.Header{Name: "./store.db.lock"}),
		"in a folder":  repacked(t, "var/lib/sallyport/", tar.Header{Name: "var/", Typeflag: tar.TypeDir}),
		"by macOS":     repacked(t, "data/", tar.Header{Name: "._data", Size: 9}, tar.Header{Name: "data/.DS_Store"}),
		"a name twice": repacked(t, "", tar.Header{Name: "store.db", Size: 99999}),
	} {
		if !maps.Equal(tree(t, restore(t, file)), want) {
			t.Errorf("%s, it gives another directory", name)
		}
	}
}

func TestABackupHasItsFoldersModesAndComesBackTheSame(t *testing.T) {
	dir := restore(t, released(t))
	must(t, os.MkdirAll(filepath.Join(dir, "certs", "own"), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "certs", "own", "key"), []byte("key"), 0o600))
	kept, err := store.Open(dir, 1<<20)
	must(t, err)
	defer kept.Close()
	var file bytes.Buffer
	must(t, Write(&file, kept, dir, []string{"ssh", ".", "certs/own/key", "certs/own/key", "missing"}))

	var listed []string
	for r := tar.NewReader(bytes.NewReader(file.Bytes())); ; {
		header, err := r.Next()
		if err != nil {
			break
		}
		if !strings.HasSuffix(header.Name, ".replay") {
			listed = append(listed, fmt.Sprintf("%s %o", header.Name, header.Mode))
		}
	}
	const want = "ssh/ 700, ssh/host_ed25519 600, operators 600, certs/ 700, certs/own/ 700, certs/own/key 600, " +
		"replays/ 700, store.db 600"
	if got := strings.Join(listed, ", "); got != want {
		t.Errorf("the tar has %s", got)
	}
	original, restored := tree(t, dir), tree(t, restore(t, file.Bytes()))
	delete(original, store.FileName)
	delete(restored, store.FileName)
	if !maps.Equal(original, restored) {
		t.Errorf("it comes back as %s", slices.Sorted(maps.Keys(restored)))
	}
}

// wantRefusal also checks that nothing is left behind.
func wantRefusal(t *testing.T, file []byte, cause string) {
	t.Helper()
	parent := t.TempDir()
	_, unrestored := Restore(bytes.NewReader(file), filepath.Join(parent, "new", "data"), true)
	_, unchecked := Check(bytes.NewReader(file))
	for _, err := range []error{unrestored, unchecked} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%d bytes: got %v, want %q", len(file), err, cause)
		}
	}
	if left := tree(t, parent); len(left) != 1 {
		t.Errorf("%s: it has left %s", cause, slices.Sorted(maps.Keys(left)))
	}
}

func TestABackupThatIsCutAnywhereIsRefused(t *testing.T) {
	whole := released(t)
	for end := blockBytes; end < len(whole); end += blockBytes {
		wantRefusal(t, whole[:end], "cut short")
	}
	packed := gzipped(t, whole)
	for _, cut := range [][]byte{whole[:300], whole[:1030], whole[:len(whole)-1], packed[:5], packed[:len(packed)-1]} {
		wantRefusal(t, cut, "cut short")
	}
}

func TestWhatIsNoBackupIsRefusedWithTheCause(t *testing.T) {
	whole := released(t)
	utf16 := []byte("\xff\xfe")
	for _, b := range whole {
		utf16 = append(utf16, b, 0)
	}
	wrongSum := gzipped(t, whole)
	wrongSum[len(wrongSum)-6]++
	var huge, foreign bytes.Buffer
	must(t, tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: "store.db", Size: 1 << 40, Format: tar.FormatPAX}))
	other := tar.NewWriter(&foreign)
	must(t, other.WriteHeader(&tar.Header{Name: "diary.txt"}))
	must(t, other.Close())
	with := func(header tar.Header) []byte { return repacked(t, "", header) }

	for _, bad := range []struct {
		file  []byte
		cause string
	}{
		{nil, "it is empty"},
		{gzipped(t, nil), "it is empty"},
		{[]byte("Only an operator can do that.\n"), `not a tar: it begins with "Only an operator`},
		{[]byte(`{"file":"c3No"}`), "backup --json"},
		{utf16, "UTF-16"},
		{bytes.ReplaceAll(whole, []byte("\n"), []byte("\r\n")), "damaged, as by a terminal"},
		{wrongSum, "it is damaged"},
		{slices.Concat(whole, whole), "something follows its end"},
		{foreign.Bytes(), "it has no store.db"},
		{bytes.ReplaceAll(whole, []byte("made_at"), []byte("made_by")), "its store cannot be used"},
		{huge.Bytes(), "is larger than"},
		{repacked(t, "../"), "leads outside"},
		{with(tar.Header{Name: "/data/operators"}), "leads outside"},
		{with(tar.Header{Name: "ssh/../../operators"}), "leads outside"},
		{with(tar.Header{Name: `..\operators`}), "leads outside"},
		{with(tar.Header{Name: "a\x1b[2J"}), `"a\x1b[2J", which is no name`},
		{with(tar.Header{Name: "ssh", Typeflag: tar.TypeSymlink, Linkname: ".."}), "is a link"},
		{with(tar.Header{Name: "hosts", Typeflag: tar.TypeLink, Linkname: "operators"}), "is a link"},
		{with(tar.Header{Name: "hosts", Typeflag: tar.TypeChar}), "neither a plain file"},
		{with(tar.Header{Name: "hosts", Typeflag: tar.TypeFifo}), "neither a plain file"},
		{repacked(t, "one/", tar.Header{Name: "two/store.db"}), `"two/store.db" outside "one/"`},
		{repacked(t, "", slices.Repeat([]tar.Header{{Name: "a/", Typeflag: tar.TypeDir}}, maxEntries)...), "more than"},
	} {
		wantRefusal(t, bad.file, bad.cause)
	}
}

func TestATarThatUnpacksToFarTooMuchIsRefused(t *testing.T) {
	const size = 16 << 20
	member := gzipped(t, repacked(t, "", tar.Header{Name: "zeros", Size: size})[:blockBytes+size])
	_, err := Check(bytes.NewReader(bytes.Repeat(member, 2*maxFileBytes/size)))
	if err == nil || !strings.Contains(err.Error(), "it unpacks to more than") {
		t.Errorf("got %v", err)
	}
}

func TestNothingThatDiffersIsOverwritten(t *testing.T) {
	want := tree(t, restore(t, released(t)))
	for _, name := range []string{"store.db", "ssh/host_ed25519", "operators"} {
		dir := restore(t, released(t))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("newer"), 0o600))
		before := tree(t, dir)
		_, err := Restore(bytes.NewReader(released(t)), dir, false)
		if err == nil || !strings.Contains(err.Error(), "another "+name) || !maps.Equal(tree(t, dir), before) {
			t.Errorf("%s: got %v", name, err)
		}

		restored, err := Restore(bytes.NewReader(released(t)), dir, true)
		must(t, err)
		aside := tree(t, restored.Aside)
		must(t, os.RemoveAll(restored.Aside))
		_, withReplays := aside["replays"]
		if aside[name] != before[name] || withReplays != (name == "store.db") || !maps.Equal(tree(t, dir), want) {
			t.Errorf("%s: it has set aside %s", name, slices.Sorted(maps.Keys(aside)))
		}
	}
}

func TestARestoreThatFailsLateIsTakenBack(t *testing.T) {
	dir := restore(t, released(t))
	must(t, os.WriteFile(filepath.Join(dir, "store.db"), []byte("newer"), 0o600))
	must(t, os.Chmod(filepath.Join(dir, "ssh"), 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "tls"), nil, 0o600))
	before := tree(t, dir)
	_, err := Restore(bytes.NewReader(repacked(t, "", tar.Header{Name: "tls/", Typeflag: tar.TypeDir})), dir, true)
	if err == nil || !strings.Contains(err.Error(), "where the backup has a folder") || !maps.Equal(tree(t, dir), before) {
		t.Errorf("got %v, and %s", err, slices.Sorted(maps.Keys(tree(t, dir))))
	}
}

func TestALinkInTheDirectoryLeadsNowhereElse(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	if os.Symlink(elsewhere, filepath.Join(dir, "ssh")) != nil {
		t.Skip("this user cannot make links")
	}
	before := tree(t, elsewhere)
	_, err := Restore(bytes.NewReader(released(t)), dir, true)
	if err == nil || !maps.Equal(tree(t, elsewhere), before) || len(tree(t, dir)) != 2 {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	small := repacked(f, "./data/", tar.Header{Name: strings.Repeat("long/", 40)})[:7*blockBytes]
	small = append(small, make([]byte, 2*blockBytes)...)
	for _, seed := range [][]byte{small, gzipped(f, small), small[:1024], []byte("\xff\xfes\x00")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		files, folders := map[string]bool{}, map[string]bool{}
		err := read(bytes.NewReader(file), func(e entry, _ io.Reader) error {
			if !filepath.IsLocal(e.name) || slices.Contains(strings.Split(e.name, "/"), "..") {
				t.Errorf("it gives the name %q", e.name)
			}
			map[bool]map[string]bool{false: files, true: folders}[e.isFolder][e.name] = true
			return nil
		})
		if err != nil {
			return
		}
		if !bytes.HasPrefix(file, []byte("\x1f\x8b")) && !bytes.HasSuffix(file, make([]byte, 2*blockBytes)) {
			t.Error("it takes a tar without an end")
		}
		c, err := contentsOf(files, folders)
		if err == nil && (!slices.Contains(c.Files, store.FileName) || slices.Contains(c.folders, "")) {
			t.Errorf("the contents are %+v", c)
		}
	})
}
