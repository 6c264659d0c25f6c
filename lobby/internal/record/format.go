package record

import (
	"encoding/json"
	"net/netip"
)

// Format is the version of what is stored, on disk and in NATS. A program refuses a higher format than its own, so
// Format is raised whenever an older program would drop or misread anything: a field, a setting or a kind of key.
const Format = 2

// UpgradeMatch returns the record of a past match in today's format. Format 1 had an address in place of the Share. A
// record that has no address, or cannot be read, is returned as it is.
func UpgradeMatch(encoded []byte, shares Shares) []byte {
	var old struct {
		Match
		StartedFrom netip.Prefix `json:"started_from"`
	}
	err := json.Unmarshal(encoded, &old)
	if err != nil || !old.StartedFrom.IsValid() {
		return encoded
	}
	old.Share = shares.Of(old.StartedFrom)
	return Encode(old.Match)
}
