package lobby

import (
	"net/netip"
	"net/url"
	"slices"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/bans"
	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/relayroom"
	"sallyport/lobby/internal/room"
	"sallyport/lobby/internal/saving"
	"sallyport/lobby/internal/secrets"
	"sallyport/lobby/internal/settings"
	"sallyport/match"
)

// The names that the lobby's parts export through it. Each is explained in full where it is defined.
type (
	// Settings are what a room is asked to play.
	Settings = settings.Settings
	// A Setting is a row of the table of settings.
	Setting = settings.Row
	// SettingFlags is a flag for each setting, to embed in a grammar for kong.
	SettingFlags = settings.Flags

	// A Status is a room as it was at one tick.
	Status = room.Status
	// A Player is a line of a room's scoreboard.
	Player = room.Player
	// A RelayStatus is what a relay room has in place of a scoreboard.
	RelayStatus = room.RelayStatus
	// A RelayPeer is a guest of a relay room.
	RelayPeer = room.RelayPeer
	// Traffic counts the bytes that a relay room has forwarded.
	Traffic = room.Traffic
	// A Sketch is the match from above.
	Sketch = room.Sketch
	// A Visitor is a person in a room, as its owner or an operator may know them.
	Visitor = room.Visitor
	// A Banned is a network that may not come in.
	Banned = bans.Ban
	// An Allowance is a network to which the limits by address do not apply.
	Allowance = bans.Allowance
	// Played is a match in the history.
	Played = record.Played

	// A Peer is one client's connection.
	Peer = peer.Peer
	// A Line is the connection of a relay room's host or guest.
	Line = relayroom.Line
	// A Jack is where a Line ends in its room.
	Jack = relayroom.Jack

	// A Store keeps what must outlast the process.
	Store = saving.Store
	// Records go by a key.
	Records = saving.Records
	// Changes are what is to be saved at once.
	Changes = saving.Changes
	// A Part goes into the replay file of a match.
	Part = saving.Part
)

// OpenCode is the code of the open match.
const OpenCode = secrets.OpenCode

// The length of a match, unless its host says otherwise.
const (
	DefaultFrags   = settings.DefaultFrags
	DefaultMinutes = settings.DefaultMinutes
)

// ErrFarewell is for Jack.Unplug.
var ErrFarewell = relayroom.ErrFarewell

// AddressKey returns what counts as one address in every limit.
func AddressKey(from netip.Addr) netip.Prefix { return address.Key(from) }

// SettingsTable returns the settings that the rooms of every server have.
func SettingsTable() []Setting { return slices.Clone(settings.Table) }

// SettingsTable returns those, and the ones that the lobby's modes have of their own.
func (l *Lobby) SettingsTable() []Setting { return slices.Clone(settings.For(l.Modes())) }

// NewSettingFlags returns flags that are not set. defaults has those that their help is to name in place of the
// table's. Those in noEnvironment are not read from the environment, where a value may be meant for another command.
func NewSettingFlags(defaults Settings, noEnvironment ...string) SettingFlags {
	return NewSettingFlagsFor(nil, defaults, noEnvironment...)
}

// NewSettingFlagsFor is NewSettingFlags, with a flag for each setting that one of the modes has of its own.
func NewSettingFlagsFor(modes []match.Mode, defaults Settings, noEnvironment ...string) SettingFlags {
	return settings.NewFlags(modes, defaults, noEnvironment...)
}

// SettingsFromQuery reads the query of /create. It never fails: a bad value is refused later, where a browser can read
// why.
func SettingsFromQuery(query url.Values) Settings { return settings.FromQuery(query, nil) }

// SettingsFromQuery also reads those that the lobby's modes have of their own.
func (l *Lobby) SettingsFromQuery(query url.Values) Settings {
	return settings.FromQuery(query, l.Modes())
}
