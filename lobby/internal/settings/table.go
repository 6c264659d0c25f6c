// Package settings is what a room can be asked to play. Each setting is one row of Table, and the flags, the query of
// /create, the set action, the stored form and the forms all follow from it.
package settings

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
)

// The length of a match, unless its host says otherwise, and the longest that there can be.
const (
	DefaultFrags   = 20
	DefaultMinutes = 10
	MaxMinutes     = 120
)

// Table has the settings of every server, in the order in which they are listed. For adds those of its modes.
var Table = []Row{
	{
		Name: "mode", Help: "What to play.", Restarts: true,
		choices: func(modes []match.Mode, _ *match.Mode) []string { return names(modes, modeName) },
		text:    func(s *Settings) *string { return &s.Mode },
	},
	{
		Name: "arena", Help: "Where to start.", Restarts: true,
		choices: func(_ []match.Mode, mode *match.Mode) []string { return names(mode.Arenas, arenaName) },
		text:    func(s *Settings) *string { return &s.Arena },
	},
	{
		Name: "frags", Help: "The score that wins.", Least: 1, Most: 999, Default: strconv.Itoa(DefaultFrags),
		heeded: func(mode *match.Mode) bool { return !mode.FixedGoal },
		number: func(s *Settings) *int { return &s.Frags },
	},
	{
		Name: "minutes", Help: "How long a match may last.", Least: 1, Most: MaxMinutes,
		Default: strconv.Itoa(DefaultMinutes),
		number:  func(s *Settings) *int { return &s.Minutes },
	},
	{
		Name: "bots", Help: "Bots fill the room up to this many players.", Most: protocol.MaxSeats, Default: "0",
		OfBots: true, heeded: hasBots,
		number: func(s *Settings) *int { return &s.Bots },
	},
	{
		Name: "skill", Help: "How well the bots play: easy, normal or hard.", Default: match.Normal.String(),
		OfBots: true, heeded: hasBots,
		choices: func([]match.Mode, *match.Mode) []string { return names(match.Skills(), match.Skill.String) },
		text:    func(s *Settings) *string { return &s.Skill },
	},
	Warmup, Chat, Rotate, Handover,
}

// The settings that are on or off.
var (
	Warmup   = toggle("warmup", "Each match waits until all are ready, or the host starts it.", Off)
	Chat     = toggle("chat", "People can write to each other.", On)
	Rotate   = toggle("rotate", "After each match, the lowest scorers make way for those in line.", Off)
	Handover = toggle("handover", "While the owner is away, the player seated longest hosts.", On)
)

// What such a setting can be.
const (
	On  = "on"
	Off = "off"
)

func toggle(name, help, usual string) Row {
	choices := func([]match.Mode, *match.Mode) []string { return []string{On, Off} }
	return Row{Name: name, Help: help, Default: usual, IsToggle: true, choices: choices}
}

// For returns Table, and after it a row for each setting that one of the modes has of its own.
func For(modes []match.Mode) []Row {
	rows := slices.Clip(Table)
	for _, mode := range modes {
		for _, own := range mode.Settings {
			if !slices.ContainsFunc(rows, func(r Row) bool { return r.Name == own.Name }) {
				rows = append(rows, rowOf(own))
			}
		}
	}
	return rows
}

func rowOf(own match.Setting) Row {
	row := Row{Name: own.Name, Help: own.Help, Default: own.Usual(), Restarts: true, heeded: func(mode *match.Mode) bool {
		return slices.ContainsFunc(mode.Settings, func(s match.Setting) bool { return s.Name == own.Name })
	}}
	if len(own.Choices) == 0 {
		row.Least, row.Most = own.Least, own.Most
	} else {
		row.choices = func([]match.Mode, *match.Mode) []string { return own.Choices }
	}
	return row
}

// reserved are the names that the command create and the route /create use beside the settings.
var reserved = []string{"keep", "json", "token", "help", "placed"}

// Complete returns the modes with their defaults, or says what is wrong with one of them.
func Complete(modes []match.Mode) (whole []match.Mode, err error) {
	seen := map[string]match.Setting{}
	for _, mode := range modes {
		if mode, err = mode.Complete(); err != nil {
			return nil, err
		}
		for _, own := range mode.Settings {
			other, twice := seen[own.Name]
			if twice && !reflect.DeepEqual(other, own) || slices.Contains(reserved, own.Name) ||
				slices.ContainsFunc(Table, func(r Row) bool { return r.Name == own.Name }) {
				return nil, fmt.Errorf("the mode %s has a setting called %s, and that name is taken", mode.Name, own.Name)
			}
			seen[own.Name] = own
		}
		whole = append(whole, mode)
	}
	if most := protocol.MaxSettings - len(Table); len(seen) > most {
		return nil, fmt.Errorf("the modes have %d settings of their own, and the most is %d", len(seen), most)
	}
	return whole, nil
}

func hasBots(mode *match.Mode) bool { return mode.Bot != nil }

func modeName(mode match.Mode) string { return mode.Name }

func arenaName(arena *arenas.Arena) string { return arena.Name }

func names[T any](items []T, nameOf func(T) string) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = nameOf(item)
	}
	return all
}
