package record

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/netip"
)

// Shares gives each address a label, under which its matches count as one share of the history. The key is never
// stored: there are so few addresses that whoever had the key could try them all.
type Shares struct{ key []byte }

// NewShares returns Shares with a random key.
func NewShares() Shares { return Shares{[]byte(rand.Text())} }

// Of returns the label of an address, or "" for the zero address.
func (s Shares) Of(from netip.Prefix) string {
	const labelBytes = 8
	if !from.IsValid() {
		return ""
	}
	hash := hmac.New(sha256.New, s.key)
	hash.Write([]byte(from.String()))
	return hex.EncodeToString(hash.Sum(nil)[:labelBytes])
}
