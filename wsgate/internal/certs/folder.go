package certs

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"sallyport/arenas/userfile"
)

// A folder holds DOMAIN.pem, which is a key and its certificates, DOMAIN.json, which is their history, and account.key.
type folder struct{ dir, domain string }

// A diskError is a failure to read or write the folder.
type diskError struct{ error }

func (f folder) certificatePath() string { return filepath.Join(f.dir, f.domain+".pem") }
func (f folder) historyPath() string     { return filepath.Join(f.dir, f.domain+".json") }

// open passes over a damaged file, since a new certificate replaces it. An unreadable file may be whole.
func (f folder) open(log *slog.Logger) (stored *tls.Certificate, h history, err error) {
	read := func(path string, decode func([]byte) error) error {
		content, err := userfile.Read(path, maxFileBytes)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := decode(content); err != nil {
			log.Warn("a file is damaged, and will be replaced", "file", path, "error", err)
		}
		return nil
	}
	err = errors.Join(
		read(f.certificatePath(), func(content []byte) (err error) {
			stored, err = parse(content, f.domain)
			return err
		}),
		read(f.historyPath(), func(content []byte) error { return json.Unmarshal(content, &h) }),
	)
	return stored, h, err
}

func parse(pem []byte, domain string) (*tls.Certificate, error) {
	certificate, err := tls.X509KeyPair(pem, pem)
	if err == nil {
		err = certificate.Leaf.VerifyHostname(domain)
	}
	if err != nil {
		return nil, err
	}
	return &certificate, nil
}

func (f folder) saveCertificate(pem []byte) error { return f.write(f.certificatePath(), pem) }

func (f folder) saveHistory(h history) error {
	content, err := json.MarshalIndent(h, "", "\t")
	if err != nil {
		return err
	}
	return f.write(f.historyPath(), append(content, '\n'))
}

// write makes a file that only this user can read.
func (f folder) write(path string, content []byte) error {
	err := os.MkdirAll(f.dir, 0o700)
	if err == nil {
		err = atomic.WriteFile(path, bytes.NewReader(content))
	}
	if err != nil {
		return diskError{err}
	}
	return nil
}

// accountKey returns the key by which authorities know this server, and makes one if there is none.
func (f folder) accountKey() (*ecdsa.PrivateKey, error) {
	path := filepath.Join(f.dir, "account.key")
	content, err := userfile.Read(path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		key, content, err := newKey()
		if err != nil {
			return nil, err
		}
		return key, f.write(path, content)
	}
	if err != nil {
		return nil, diskError{err}
	}
	if block, _ := pem.Decode(content); block != nil {
		if key, err := x509.ParseECPrivateKey(block.Bytes); err == nil {
			return key, nil
		}
	}
	return nil, diskError{fmt.Errorf("%s is damaged; without it, a new account is made", path)}
}

func newKey() (_ *ecdsa.PrivateKey, asPEM []byte, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	der, err := x509.MarshalECPrivateKey(key)
	return key, pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der}), err
}
