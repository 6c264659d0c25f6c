package sshd

import (
	"bytes"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
	gossh "golang.org/x/crypto/ssh"

	"sallyport/arenas/userfile"
)

// maxHostKeyBytes is five times the largest RSA key.
const maxHostKeyBytes = 64 << 10

// hostKey returns the key in file, as PEM, and first makes a key if the file is missing.
func hostKey(file string) ([]byte, error) {
	key, err := userfile.Read(file, maxHostKeyBytes)
	if !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	if err := makeHostKey(file); err != nil {
		return nil, err
	}
	return userfile.Read(file, maxHostKeyBytes)
}

// makeHostKey puts a new key in file, whole or not at all. Nodes that share a data directory may start together, and
// the lock keeps a node from replacing the key of another.
func makeHostKey(file string) error {
	lock := flock.New(file + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	block, err := gossh.MarshalPrivateKey(private, "")
	if err != nil {
		return err
	}
	return atomic.WriteFile(file, bytes.NewReader(pem.EncodeToMemory(block)))
}
