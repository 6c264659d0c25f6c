package history

import (
	"cmp"
	"slices"
)

// MaxMatches bounds the history however small its matches are, since an operator's list reads all of them.
const MaxMatches = 5000

// fairShares is into how many shares a full history is divided. No address can push out more than a share.
const fairShares = 4

// A Stored is a match, and the space that it takes.
type Stored struct {
	ID    string
	Bytes int64
}

// Excess returns the matches that must go for the rest to fit into maxBytes and MaxMatches. The oldest go first, except
// that an address which has more than its share, in more than one match, loses its own oldest match.
func (x *Index) Excess(oldestFirst []Stored, maxBytes int64) (ids []string) {
	type usage struct{ bytes, matches int64 }
	var all usage
	byShare := map[string]usage{}
	shareOf := func(m Stored) string { return cmp.Or(x.shares[m.ID], m.ID) }
	count := func(m Stored, sign int64) {
		u := byShare[shareOf(m)]
		byShare[shareOf(m)] = usage{u.bytes + sign*m.Bytes, u.matches + sign}
		all = usage{all.bytes + sign*m.Bytes, all.matches + sign}
	}
	overShare := func(m Stored) bool {
		u := byShare[shareOf(m)]
		return u.matches > 1 && u.bytes > maxBytes/fairShares || u.matches > MaxMatches/fairShares
	}
	for _, m := range oldestFirst {
		count(m, 1)
	}
	for left := slices.Clone(oldestFirst); len(left) > 0 && (all.bytes > maxBytes || all.matches > MaxMatches); {
		i := max(slices.IndexFunc(left, overShare), 0)
		count(left[i], -1)
		ids = append(ids, left[i].ID)
		left = slices.Delete(left, i, i+1)
	}
	return ids
}
