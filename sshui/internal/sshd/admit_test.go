package sshd

import (
	"crypto/rand"
	"net"
	"slices"
	"strings"
	"testing"

	gossh "golang.org/x/crypto/ssh"

	"sallyport/tools/terminal"
)

type oneOperator struct{ key gossh.Signer }

func (oneOperator) Empty() bool { return false }

func (o oneOperator) Has(fingerprint string) bool {
	return fingerprint == gossh.FingerprintSHA256(o.key.PublicKey())
}

func TestAnOperatorGetsInWhateverOthersHaveTaken(t *testing.T) {
	for limit, lower := range map[string]func(*Limits){
		"too many connections from your address": func(l *Limits) { l.ConnsPerAddress = 1 },
		"the server has too many connections":    func(l *Limits) { l.Conns = 1 },
		"the server has too many sessions":       func(l *Limits) { l.Channels, l.ConnsPerAddress = 1, l.Conns },
	} {
		key := terminal.NewKey(t)
		s := serve(t, printFingerprint, func(c *Config) { c.Operators = oneOperator{key}; lower(&c.Limits) })
		s.dial().Session()
		for range 2 * maxOverLimit { // handshakes that stand still
			conn, err := net.Dial("tcp", s.addr)
			must(t, err)
			defer conn.Close()
			_, _ = conn.Read(make([]byte, 1))
		}
		operator := terminal.Dial(t, s.addr, terminal.ClientConfig(key))
		if got := operator.Run("who"); got.Status != 0 {
			t.Errorf("%s: the operator got %+v", limit, got)
		}
		another := terminal.NewOpenSSH(t, s.addr).Command("who")
		another.Args = slices.Insert(another.Args, 1, "-oLogLevel=INFO") // as by default
		if out, err := another.CombinedOutput(); err == nil ||
			!strings.Contains(string(out), limit) {
			t.Errorf("%s: another was told %q", limit, out)
		}
		operator.Session()
	}
}

func TestARenewedCertificateIsKnownAsTheSameKey(t *testing.T) {
	s := serve(t, printFingerprint)
	key, authority := terminal.NewKey(t), terminal.NewKey(t)
	for serial := range uint64(2) {
		certificate := &gossh.Certificate{
			Key: key.PublicKey(), Serial: serial, CertType: gossh.UserCert, ValidPrincipals: []string{"ann"},
		}
		must(t, certificate.SignCert(rand.Reader, authority))
		certified, err := gossh.NewCertSigner(certificate, key)
		must(t, err)
		got := terminal.Dial(t, s.addr, terminal.ClientConfig(certified)).Run("who").Stdout
		if want := gossh.FingerprintSHA256(key.PublicKey()); got != want {
			t.Errorf("known as %s, want %s", got, want)
		}
	}
}
