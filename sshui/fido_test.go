package sshui_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"io"
	"os"
	"slices"
	"testing"

	"golang.org/x/crypto/ssh"

	"sallyport/tools/terminal"
)

// An untouchedKey signs as a FIDO key does when nobody touches it. OpenSSH's PROTOCOL.u2f has the layout.
type untouchedKey struct {
	public  ssh.PublicKey
	private ed25519.PrivateKey
}

const fidoApplication = "ssh:"

func (k untouchedKey) PublicKey() ssh.PublicKey { return k.public }

func (k untouchedKey) Sign(_ io.Reader, data []byte) (*ssh.Signature, error) {
	application, message := sha256.Sum256([]byte(fidoApplication)), sha256.Sum256(data)
	flagsAndCounter := []byte{0, 0, 0, 0, 1}
	signature := ed25519.Sign(k.private, slices.Concat(application[:], flagsAndCounter, message[:]))
	return &ssh.Signature{Format: ssh.KeyAlgoSKED25519, Blob: signature, Rest: flagsAndCounter}, nil
}

func TestAFIDOKeySignsInUntouchedOnlyIfItsLineSaysSo(t *testing.T) {
	w := newWorld(t)
	public, private, err := ed25519.GenerateKey(nil)
	w.must(err)
	key := untouchedKey{private: private}
	key.public, err = ssh.ParsePublicKey(ssh.Marshal(struct{ Type, Key, Application string }{
		ssh.KeyAlgoSKED25519, string(public), fidoApplication,
	}))
	w.must(err)
	list := func(options string) {
		w.must(os.WriteFile(w.operatorsFile, append([]byte(options), ssh.MarshalAuthorizedKey(key.public)...), 0o600))
		w.host().Run("whoami") // a session has the file read
	}

	list("no-touch-required ")
	if got := ask[struct{ Role string }](t, w.dial(key), "whoami"); got.Role != "operator" {
		t.Errorf("its role is %q", got.Role)
	}
	list("")
	certificate := &ssh.Certificate{Key: key.public, CertType: ssh.UserCert, ValidPrincipals: []string{"mal"}}
	certificate.Extensions = map[string]string{"no-touch-required": ""}
	w.must(certificate.SignCert(rand.Reader, terminal.NewKey(t)))
	certified, err := ssh.NewCertSigner(certificate, key)
	w.must(err)
	for how, signer := range map[string]ssh.Signer{"without the option": key, "with its own certificate": certified} {
		client, err := ssh.Dial("tcp", w.addr, &ssh.ClientConfig{
			Auth: []ssh.AuthMethod{ssh.PublicKeys(signer)}, HostKeyCallback: ssh.InsecureIgnoreHostKey(),
		})
		if err == nil {
			client.Close()
			t.Error("it signed in untouched", how)
		}
	}
}
