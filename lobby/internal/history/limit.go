package history

// DefaultLimit is how many bytes a history may take, unless its operator has said otherwise.
const DefaultLimit = 256e6

// FirstLimit returns the limit for a history that has used bytes, and whose store has no limit on record. The result is
// wanted, unless a limit so low would delete matches.
func FirstLimit(wanted, used int64) int64 {
	if used <= wanted {
		return wanted
	}
	return (used/DefaultLimit + 1) * DefaultLimit
}
