package keyfile

import (
	"encoding/base64"
	"strings"

	"golang.org/x/crypto/ssh"

	"sallyport/protocol/lazy"
)

// puttyKey matches a public key as PuTTY saves it (RFC 4716): headers, which a backslash continues, and then the key.
var puttyKey = lazy.Regexp(`---- BEGIN SSH2 PUBLIC KEY ----\s*\n` +
	`(?:[ \t]*[\w-]+:(?:.*\\\n)*.*\n)*` + `([A-Za-z0-9+/=\s]+)---- END SSH2 PUBLIC KEY ----`)

// fromPuTTY rewrites each such key as a line of authorized_keys. The lines after it keep their numbers.
func fromPuTTY(text string) string {
	return puttyKey().ReplaceAllStringFunc(text, func(block string) string {
		encoded := strings.Join(strings.Fields(puttyKey().FindStringSubmatch(block)[1]), "")
		blob, _ := base64.StdEncoding.DecodeString(encoded) // a part of a key does not parse
		key, err := ssh.ParsePublicKey(blob)
		if err != nil {
			return block
		}
		return key.Type() + " " + encoded + strings.Repeat("\n", strings.Count(block, "\n"))
	})
}
