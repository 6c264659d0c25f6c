package keyfile

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"

	"sallyport/tools/terminal"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func lineOf(key ssh.PublicKey) string {
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
}

func newKey(t *testing.T) (line, fingerprint string) {
	key := terminal.NewKey(t).PublicKey()
	return lineOf(key), ssh.FingerprintSHA256(key)
}

func newCertificate(t *testing.T) *ssh.Certificate {
	signer := terminal.NewKey(t)
	certificate := &ssh.Certificate{Key: signer.PublicKey(), CertType: ssh.UserCert, ValidPrincipals: []string{"ann"}}
	must(t, certificate.SignCert(strings.NewReader(strings.Repeat("x", 64)), signer))
	return certificate
}

func utf16(text string) string {
	text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return text
}

func open(t *testing.T, content string) (*File, *strings.Builder) {
	path, log := filepath.Join(t.TempDir(), "keys"), new(strings.Builder)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	f, err := Open(path, true, slog.New(slog.NewTextHandler(log, nil)))
	must(t, err)
	return f, log
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	line, fingerprint := newKey(t)
	for _, content := range []string{
		line, "\ufeff" + line + "\r\n", "# us\r\n\r\n \t" + line + " zoë's laptop \r\n", "# us\r" + line + "\r",
		"# caf\xe9\n" + line, "# joined\n\ufeff" + line, utf16("# us\r\n" + line + "\r\n"),
	} {
		if keys, problems := parse([]byte(content)); !hasJust(keys, fingerprint) || problems != nil {
			t.Errorf("%q gave %v and %v", content, keys, problems)
		}
	}
}

func TestBadLinesAreReportedOnceAndTheRestCount(t *testing.T) {
	good, fingerprint := newKey(t)
	bad, _ := newKey(t)
	f, log := open(t, strings.Join([]string{
		bad[:40], `from="192.0.2.1" ` + bad, "restrict " + bad, "cert-authority " + bad, lineOf(newCertificate(t)), good,
	}, "\r\n"))
	if !f.Hold(t.Context(), fingerprint, nil) || len(*f.keys.Load()) != 1 {
		t.Errorf("the keys are %v", f.keys.Load())
	}
	for _, want := range []string{
		"line 1: it is not", `line 2: the key has the option \"from\"`, `line 3: the key has the option \"restrict\"`,
		`line 4: the key has the option \"cert-authority\"`, "line 5: certificates",
	} {
		if strings.Count(log.String(), want) != 1 {
			t.Errorf("want %q once in:\n%s", want, log)
		}
	}
}

func TestAChangeHoldsAtOnceWhateverTheFilesSizeAndTime(t *testing.T) {
	before, old := newKey(t)
	after, fresh := newKey(t)
	f, _ := open(t, before)
	info, err := os.Stat(f.path)
	must(t, err)
	must(t, os.WriteFile(f.path+"~", []byte(after), 0o600))
	must(t, os.Chtimes(f.path+"~", info.ModTime(), info.ModTime()))
	must(t, os.Rename(f.path+"~", f.path))
	if f.Hold(t.Context(), old, nil) || !f.Hold(t.Context(), fresh, nil) {
		t.Error("the old file still counts")
	}
}

func TestAHoldOutlastsASaveButNotARemoval(t *testing.T) {
	line, fingerprint := newKey(t)
	f, _ := open(t, line)
	removed := 0
	f.Hold(t.Context(), fingerprint, func() { removed++ })
	for i, step := range []struct {
		content string
		removed int
	}{{"", 0}, {line, 0}, {"", 0}, {"# " + line, 1}, {"", 1}} {
		must(t, os.WriteFile(f.path, []byte(step.content), 0o600))
		f.endMissingHolds()
		if removed != step.removed {
			t.Errorf("step %d: removed %d times", i, removed)
		}
	}
}

func TestAFailureToReadKeepsTheKeysAndWarnsOnce(t *testing.T) {
	line, fingerprint := newKey(t)
	for want, spoil := range map[string]func(*File){
		"larger than": func(f *File) { must(t, os.WriteFile(f.path, make([]byte, maxBytes+1), 0o600)) },
		"open files":  func(f *File) { f.read = func() ([]byte, error) { return nil, syscall.EMFILE } },
	} {
		f, log := open(t, line)
		f.Hold(t.Context(), fingerprint, func() { t.Errorf("%s: the key was taken out", want) })
		spoil(f)
		f.endMissingHolds()
		f.endMissingHolds()
		if !f.Hold(t.Context(), fingerprint, nil) || strings.Count(log.String(), want) != 1 {
			t.Errorf("the log says %s", log)
		}
	}
}

func TestAMissingFileHasNoKeys(t *testing.T) {
	line, fingerprint := newKey(t)
	f, _ := open(t, line)
	must(t, os.Remove(f.path))
	if f.Hold(t.Context(), fingerprint, nil) {
		t.Error("the key still counts")
	}
}

func TestAReadThatHangsIsWaitedForOnce(t *testing.T) {
	line, fingerprint := newKey(t)
	synctest.Test(t, func(t *testing.T) {
		f, log := open(t, line)
		recovered, reads := make(chan struct{}), 0
		f.read = func() ([]byte, error) {
			reads++
			<-recovered
			return nil, nil
		}
		start := time.Now()
		go f.endMissingHolds()
		synctest.Wait()
		if !f.Has(fingerprint) || time.Since(start) != 0 {
			t.Error("Has does not answer at once")
		}
		for range 3 {
			if !f.Hold(t.Context(), fingerprint, func() {}) || time.Since(start) != readWait {
				t.Errorf("after %v the keys are %v", time.Since(start), f.keys.Load())
			}
		}
		synctest.Wait()
		if reads != 1 || strings.Count(log.String(), errSlow.Error()) != 1 {
			t.Errorf("after %d reads the log says %s", reads, log)
		}
		close(recovered)
		synctest.Wait()
		if f.Has(fingerprint) || !strings.Contains(log.String(), "can be read again") {
			t.Errorf("the disk is back, and the log says %s", log)
		}
	})
}

func TestAddDamagesNothing(t *testing.T) {
	key := terminal.NewKey(t).PublicKey()
	for _, c := range []struct {
		content string
		key     ssh.PublicKey
		added   string // empty if it must be refused
	}{
		{"", key, lineOf(key) + "\n"},
		{"# no line end", key, "\n" + lineOf(key) + "\n"},
		{utf16("# us\r\n"), key, ""},
		{strings.Repeat("\n", maxBytes), key, ""},
		{"", newCertificate(t), ""},
	} {
		f, _ := open(t, c.content)
		err := f.Add(c.key)
		if got, _ := os.ReadFile(f.path); string(got) != c.content+c.added || (err != nil) != (c.added == "") {
			t.Errorf("adding to %.40q made %.200q (%v)", c.content, got, err)
		}
	}
}

// Otherwise an old enroll token would come back to life whenever the file is empty for a moment.
func TestAFileThatHasHadAKeyIsNeverUnusedAgain(t *testing.T) {
	f, _ := open(t, "")
	line, _ := newKey(t)
	for _, step := range []struct {
		content string
		unused  bool
	}{{"# nobody yet", true}, {line, false}, {"", false}} {
		must(t, os.WriteFile(f.path, []byte(step.content), 0o600))
		if f.Unused() != step.unused {
			t.Errorf("with %q, unused is %v", step.content, !step.unused)
		}
	}
}
