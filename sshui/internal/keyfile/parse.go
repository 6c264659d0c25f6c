package keyfile

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	errNoKey       = errors.New(`it is not a public key, such as the "ssh-ed25519 AAAA..." of a .pub file`)
	errOptions     = errors.New("the key has options, which this server does not enforce")
	errCertificate = errors.New("certificates are not accepted, only plain keys")
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// parse returns the fingerprints of the keys in a file, and what is wrong with each line that gave none.
func parse(content []byte) (keys map[string]bool, problems []error) {
	// Windows PowerShell redirects into UTF-16. These decoders replace what they cannot read, and so never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	keys = map[string]bool{}
	for i, line := range strings.Split(lineEnds.Replace(string(text)), "\n") {
		// Files that were joined together have byte-order marks further down too.
		line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
		if line == "" || line[0] == '#' {
			continue
		}
		if key, err := parseLine(line); err != nil {
			problems = append(problems, fmt.Errorf("line %d: %w", i+1, err))
		} else {
			keys[ssh.FingerprintSHA256(key)] = true
		}
	}
	return keys, problems
}

func parseLine(line string) (ssh.PublicKey, error) {
	key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
	switch _, certificate := key.(*ssh.Certificate); {
	case err != nil:
		return nil, errNoKey
	case len(options) > 0:
		return nil, errOptions
	case certificate:
		return nil, errCertificate
	}
	return key, nil
}
