package settings

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"sallyport/match"
	"sallyport/protocol"
)

// Settings are what a room is asked to play. A zero value stands for the default.
type Settings struct {
	Mode     string   `json:"mode,omitempty"`
	Arena    string   `json:"arena,omitempty"`    // the first to be played
	Rotation []string `json:"rotation,omitempty"` // the arenas on offer, in order; by default all
	Frags    int      `json:"frags,omitempty"`
	Minutes  int      `json:"minutes,omitempty"`
	Bots     int      `json:"bots,omitempty"`  // the number of players that they fill the room up to
	Skill    string   `json:"skill,omitempty"` // theirs
	Keep     bool     `json:"keep,omitempty"`  // the room never closes by itself; for operators

	// Other has the settings without a field of their own, by name. It is replaced, and never changed in place.
	Other map[string]string `json:"other,omitempty"`
}

// A Row describes one setting. It is a number if Most is set, and otherwise a choice.
type Row struct {
	Name, Help  string
	Least, Most int
	Default     string // if it is empty, the first choice
	Restarts    bool   // a change starts a new match
	IsToggle    bool   // it is on or off
	OfBots      bool   // forms show it with the bots, and not with the rules

	choices func(modes []match.Mode, mode *match.Mode) []string
	heeded  func(*match.Mode) bool // nil if every mode does
	// The setting's field. With neither, it is kept in Other.
	text   func(*Settings) *string
	number func(*Settings) *int
}

func find(name string, rows []Row) (*Row, *protocol.Refusal) {
	i := slices.IndexFunc(rows, func(r Row) bool { return r.Name == name })
	if i < 0 {
		return nil, protocol.Refuse(protocol.ReasonSettings, "There is no setting %.32q. Choose from: %s.",
			name, strings.Join(names(rows, func(r Row) string { return r.Name }), ", "))
	}
	return &rows[i], nil
}

// Parse reads a key, a space and a value, in any letter case.
func Parse(text string, modes []match.Mode) (row *Row, value string, refusal *protocol.Refusal) {
	key, value, _ := strings.Cut(strings.ToLower(strings.TrimSpace(text)), " ")
	row, refusal = find(key, For(modes))
	value = strings.TrimSpace(value)
	if refusal == nil && value == "" {
		refusal = protocol.Refuse(protocol.ReasonSettings, "Say what to set %s to.", key)
	}
	return row, value, refusal
}

// Title returns the name with a capital.
func (r *Row) Title() string { return strings.ToUpper(r.Name[:1]) + r.Name[1:] }

// Choices returns what the setting can be in a room that plays mode, or nil if it is a number.
func (r *Row) Choices(modes []match.Mode, mode *match.Mode) []string {
	if r.choices == nil {
		return nil
	}
	return r.choices(modes, mode)
}

// HeededBy reports whether the setting makes a difference in a mode.
func (r *Row) HeededBy(mode *match.Mode) bool { return r.heeded == nil || r.heeded(mode) }

// IgnoredBy returns the warning that a mode does not heed the setting.
func (r *Row) IgnoredBy(mode *match.Mode) string {
	return "The mode " + mode.Name + " ignores the setting " + r.Name + "."
}

// Get returns the setting's value in s, which is empty if it is left to the default.
func (r *Row) Get(s Settings) string {
	switch {
	case r.text != nil:
		return *r.text(&s)
	case r.number == nil:
		return s.Other[r.Name]
	case *r.number(&s) == 0:
		return ""
	}
	return strconv.Itoa(*r.number(&s))
}

// IsOn reports whether a toggle is on in s, whose Values are resolved. Unlike Get it allocates nothing.
func (r *Row) IsOn(s Settings) bool { return s.Other[r.Name] == On }

// Set sets the setting in s. A bad value is kept as one that is refused later, with what is allowed.
func (r *Row) Set(s *Settings, value string) {
	switch {
	case r.text != nil:
		*r.text(s) = value
	case r.number == nil:
		other := map[string]string{}
		maps.Copy(other, s.Other)
		other[r.Name], s.Other = value, other
	default:
		n, err := strconv.Atoi(value)
		if err != nil || n < r.Least {
			n = -1
		}
		*r.number(s) = n
	}
}

// FromQuery reads the query of /create. It never fails: a bad value is refused later, where a browser can read why.
func FromQuery(query url.Values, modes []match.Mode) (s Settings) {
	for _, row := range For(modes) {
		if value := query.Get(row.Name); value != "" {
			row.Set(&s, value)
		}
	}
	return s
}

// Query is the reverse of FromQuery.
func Query(s Settings) url.Values {
	query := url.Values{}
	for name, value := range s.Other {
		query.Set(name, value)
	}
	for _, row := range Table {
		if value := row.Get(s); value != "" {
			query.Set(row.Name, value)
		}
	}
	return query
}

// Same reports whether two Settings ask for the same of the same modes, even if only one of them spells out a default.
func Same(a, b Settings, modes []match.Mode) bool {
	a.Mode, b.Mode = cmp.Or(a.Mode, modes[0].Name), cmp.Or(b.Mode, modes[0].Name)
	differs := func(r Row) bool { return cmp.Or(r.Get(a), r.Default) != cmp.Or(r.Get(b), r.Default) }
	return !slices.ContainsFunc(For(modes), differs) && slices.Equal(a.Rotation, b.Rotation) && a.Keep == b.Keep
}

// Warnings returns a sentence for each setting that s gives and that mode ignores.
func Warnings(s Settings, modes []match.Mode, mode *match.Mode) (warnings []string) {
	for _, row := range For(modes) {
		if row.Get(s) != "" && !row.HeededBy(mode) {
			warnings = append(warnings, row.IgnoredBy(mode))
		}
	}
	return warnings
}

// Message returns what tells a client the settings of a room, given their Values and the mode in play.
func Message(values Settings, modes []match.Mode, mode *match.Mode) []byte {
	var msg protocol.Settings
	for _, row := range For(modes) {
		choices := row.Choices(modes, mode)
		msg.Rows = append(msg.Rows, protocol.Setting{
			Name: row.Name, Value: cmp.Or(row.Get(values), row.Default), Heeded: row.HeededBy(mode), Restarts: row.Restarts,
			Least: row.Least, Most: row.Most, Choices: choices[:min(len(choices), protocol.MaxOffers)],
		})
	}
	return msg.Append(nil)
}
