package certs

import (
	"bytes"
	"crypto"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sallyport/protocol/lazy"
)

// A block is a part of a PEM file.
type block struct {
	kind      string
	der       []byte // nil if it is damaged
	encrypted bool
}

// pemBlock is laxer than package pem, which silently passes over a block that does not have its lines to itself.
var pemBlock = lazy.Regexp(`-----BEGIN ([A-Z0-9 ]+)-----((?:-?[^-])*)(-----END )?`)

func readBlocks(file []byte) (blocks []block) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file) // what cannot be decoded has no blocks
	for _, found := range pemBlock().FindAllStringSubmatch(string(text), -1) {
		b := block{kind: found[1], encrypted: strings.Contains(found[1]+found[2], "ENCRYPTED")}
		der, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(found[2]), ""))
		if err == nil && found[3] != "" {
			b.der = der
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// parseCertificates reads all the certificates of a file, which is PEM or DER.
func parseCertificates(file []byte) ([]*x509.Certificate, error) {
	all, _ := x509.ParseCertificates(file) // none, unless it is DER
	blocks := readBlocks(file)
	for _, b := range blocks {
		if b.kind != "CERTIFICATE" {
			continue
		}
		certificate, err := x509.ParseCertificate(b.der)
		if err != nil {
			return nil, fmt.Errorf("its certificate number %d is damaged or cut short", len(all)+1)
		}
		all = append(all, certificate)
	}
	if len(all) == 0 {
		return nil, missingError("certificate", blocks)
	}
	return all, nil
}

// parseKey reads the first private key of a file, which is PEM or DER.
func parseKey(file []byte) (crypto.Signer, error) {
	blocks, der := readBlocks(file), file
	i := slices.IndexFunc(blocks, func(b block) bool {
		return strings.HasSuffix(b.kind, "PRIVATE KEY") && b.kind != "OPENSSH PRIVATE KEY"
	})
	if i >= 0 && blocks[i].encrypted {
		return nil, errors.New("its key has a password, which a server cannot ask for; " +
			"make a copy without one, with openssl pkey -in FILE -out COPY")
	}
	if i >= 0 {
		der = blocks[i].der
	}
	if key, err := x509.ParseECPrivateKey(der); err == nil {
		return key, nil
	}
	if key, err := x509.ParsePKCS1PrivateKey(der); err == nil {
		return key, nil
	}
	key, _ := x509.ParsePKCS8PrivateKey(der) // nil if it is none
	if signer, ok := key.(crypto.Signer); ok {
		return signer, nil
	}
	if i >= 0 {
		return nil, errors.New("its key is damaged or cut short")
	}
	return nil, missingError("private key", blocks)
}

func missingError(wanted string, blocks []block) error {
	if len(blocks) > 0 {
		return fmt.Errorf("it has no %s, but a block that begins with %.40q", wanted, "BEGIN "+blocks[0].kind)
	}
	return fmt.Errorf("it has no %s in PEM or DER; convert a .pfx or .p12 with openssl pkcs12 -in FILE -noenc -out COPY",
		wanted)
}

// pair returns the newest of some certificates that is for a key, followed by its issuers in their order. It returns
// nil if none is for the key.
func pair(certificates []*x509.Certificate, key crypto.Signer) *tls.Certificate {
	public := key.Public().(interface{ Equal(crypto.PublicKey) bool })
	var leaf *x509.Certificate
	for _, c := range certificates {
		if public.Equal(c.PublicKey) && (leaf == nil || c.NotAfter.After(leaf.NotAfter) && time.Now().After(c.NotBefore)) {
			leaf = c
		}
	}
	if leaf == nil {
		return nil
	}
	chain, result := []*x509.Certificate{leaf}, &tls.Certificate{PrivateKey: key, Leaf: leaf}
	for i := 0; i < len(chain); i++ {
		result.Certificate = append(result.Certificate, chain[i].Raw)
		for _, c := range certificates {
			if bytes.Equal(c.RawSubject, chain[i].RawIssuer) && !slices.ContainsFunc(chain, c.Equal) {
				chain = append(chain, c)
			}
		}
	}
	return result
}
