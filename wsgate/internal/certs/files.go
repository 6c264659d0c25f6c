// Package certs keeps the certificate for https current, from files or from an ACME authority such as Let's Encrypt.
package certs

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"sallyport/arenas/userfile"
)

// maxFileBytes is several times a bundle of every public authority.
const maxFileBytes = 1 << 20

// Files is a certificate that another program renews.
type Files struct {
	certPath, keyPath string
	log               *slog.Logger
	current           atomic.Pointer[tls.Certificate]

	reading   sync.Mutex
	cert, key []byte // what current was made from
	trouble   string // as last logged
}

// OpenFiles reads a certificate and its key. They may be pipes, which cannot be read again.
func OpenFiles(certPath, keyPath string, log *slog.Logger) (*Files, error) {
	f := &Files{certPath: certPath, keyPath: keyPath, log: log}
	_, err := f.load(userfile.ReadOnce)
	return f, err
}

// Config returns a Config that looks at the files for each handshake, which takes a small part of the handshake's time.
func (f *Files) Config() *tls.Config {
	return &tls.Config{
		GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
			f.reload()
			return nil, nil
		},
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return f.current.Load(), nil },
	}
}

// End returns when the certificate expires.
func (f *Files) End() time.Time {
	go f.reload() // so that the next who asks sees a renewal, even if nobody connects
	return f.current.Load().Leaf.NotAfter
}

// reload keeps the last good pair, since the two files are replaced one after the other.
func (f *Files) reload() {
	if !f.reading.TryLock() { // a disk that hangs holds up one client, and not all
		return
	}
	defer f.reading.Unlock()
	switch changed, err := f.load(userfile.Read); {
	case err == nil:
		f.trouble = ""
		if changed {
			f.log.Info("the certificate has changed", "file", f.certPath, "expires", f.current.Load().Leaf.NotAfter)
		}
	case err.Error() != f.trouble:
		f.trouble = err.Error()
		f.log.Warn("--tls-cert and --tls-key cannot be read again, so the last certificate stays in use", "error", err)
	}
}

func (f *Files) load(read func(path string, maxBytes int) ([]byte, error)) (changed bool, err error) {
	cert, certErr := read(f.certPath, maxFileBytes)
	key, keyErr := read(f.keyPath, maxFileBytes)
	if err := cmp.Or(certErr, keyErr); err != nil {
		return false, err
	}
	if f.current.Load() != nil && bytes.Equal(cert, f.cert) && bytes.Equal(key, f.key) {
		return false, nil
	}
	pair, err := tls.X509KeyPair(cert, key)
	if err != nil {
		return false, err
	}
	f.cert, f.key = cert, key
	f.current.Store(&pair)
	return true, nil
}
