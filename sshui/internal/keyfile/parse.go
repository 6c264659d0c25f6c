package keyfile

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sallyport/protocol/lazy"
	"sallyport/sshui/internal/plain"
)

// maxComment is how many characters of a key's comment are shown.
const maxComment = 48

var (
	errNoKey       = errors.New(`it is not a public key, such as the "ssh-ed25519 AAAA..." of a .pub file`)
	errCertificate = errors.New("certificates are not accepted, only plain keys")
	errDSA         = errors.New("it is a DSA key, which SSH no longer accepts: make another with ssh-keygen")
	errPrivate     = errors.New("it is a private key, which must stay secret: take it out, and list its .pub file")
	errJoined      = errors.New("a further key follows what may be options or a #: put each key on its own line")
)

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// keyStart spells the types out, since the end of a comment may run into a type.
	keyStart = lazy.Regexp(`(?:(?:ssh-(?:ed25519|rsa|dss)|ecdsa-sha2-nistp\d+)(?:-cert-v01@openssh\.com)?|` +
		`sk-(?:ssh-ed25519|ecdsa-sha2-nistp256)(?:-cert-v01)?@openssh\.com)[ \t]+AAAA`)
	// mayLimit matches what could be a comment sign, or an option that matters here.
	mayLimit = lazy.Regexp(`(?i)#|="|restrict|no-pty|-required|cert-authority`)
	// quoted matches a line as cmd.exe's echo leaves it.
	quoted     = lazy.Regexp(`^["'“‘](.*)["'”’]$`)
	privateKey = lazy.Regexp(`BEGIN [A-Z0-9 ]*PRIVATE KEY|PuTTY-User-Key-File-`)
)

// A keySet has keys by their fingerprints.
type keySet map[string]options

// parse returns the keys in a file, and what is wrong with its lines. No problem quotes a key.
func parse(content []byte) (keys keySet, problems []error) {
	// Windows PowerShell redirects into UTF-16. These decoders replace what they cannot read, and so never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	keys = keySet{}
	inPrivateKey := false // a private key's many lines count as one problem
	for i, line := range strings.Split(fromPuTTY(lineEnds.Replace(string(text))), "\n") {
		// Files that were joined together have byte-order marks further down too.
		line = strings.TrimSpace(strings.ReplaceAll(line, "\ufeff", ""))
		line = strings.TrimSpace(quoted().ReplaceAllString(line, "$1"))
		if line == "" || line[0] == '#' {
			continue
		}
		inPrivateKey = inPrivateKey && !keyStart().MatchString(line)
		err := keys.addLine(line)
		if privateKey().MatchString(line) {
			inPrivateKey, err = true, errPrivate
		} else if inPrivateKey {
			continue
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("line %d: %w", i+1, err))
		}
	}
	return keys, problems
}

// addLine adds the keys of a line, and returns its first problem. A line has several keys when a key was appended to a
// file without a last line end. The options of such a key cannot be told from the comment before it.
func (keys keySet) addLine(line string) (problem error) {
	starts := keyStart().FindAllStringIndex(line, -1)
	limit := mayLimit().FindStringIndex(line)
	for i, from := 0, 0; from < len(line); i++ {
		if limit != nil && limit[0] < from {
			return cmp.Or(problem, errJoined)
		}
		to := len(line)
		if i+1 < len(starts) {
			to = starts[i+1][0]
		}
		fingerprint, o, err := parseKey(line[from:to])
		if _, listed := keys[fingerprint]; err == nil && !listed {
			keys[fingerprint] = o
		}
		from, problem = to, cmp.Or(problem, err)
	}
	return problem
}

func parseKey(text string) (fingerprint string, o options, err error) {
	key, comment, given, _, err := ssh.ParseAuthorizedKey([]byte(text))
	if err == nil && key.Type() == "ssh-dss" || err != nil && strings.HasPrefix(text, "ssh-dss ") {
		return "", o, errDSA
	}
	if err != nil {
		return "", o, errNoKey
	}
	if _, isCertificate := key.(*ssh.Certificate); isCertificate {
		return "", o, errCertificate
	}
	o, err = parseOptions(given)
	o.comment = plain.Clip(comment, maxComment)
	return ssh.FingerprintSHA256(key), o, err
}
