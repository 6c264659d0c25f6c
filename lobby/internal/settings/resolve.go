package settings

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
)

// Resolved are Settings that have been checked and looked up.
type Resolved struct {
	Match  match.Settings
	Skill  match.Skill
	Values Settings // with every default filled in, and every choice spelt as it is listed
}

// Resolve checks s against the table and the modes that there are.
func Resolve(s Settings, modes []match.Mode) (Resolved, *protocol.Refusal) {
	mode, refusal := ChooseMode(s, modes)
	if refusal == nil {
		mode.Arenas, refusal = rotation(mode.Arenas, s.Rotation)
	}
	if refusal != nil {
		return Resolved{}, refusal
	}
	s.Mode = mode.Name
	values := s
	values.Other = nil // without any that a later release has stored
	for _, row := range For(modes) {
		value, refusal := row.check(cmp.Or(row.Get(s), row.Default), row.Choices(modes, &mode))
		if refusal != nil {
			return Resolved{}, refusal
		}
		row.Set(&values, value)
	}
	if mode.Bot == nil {
		values.Bots = 0
	}
	skill, _ := choose("skill", values.Skill, match.Skills(), match.Skill.String) // it has just been checked
	return Resolved{
		Match: match.Settings{
			Mode: &mode, Arena: mode.Arena(values.Arena), Goal: values.Frags, Minutes: values.Minutes,
			Warmup: Warmup.IsOn(values), Own: mode.ValuesFrom(func(name string) string { return values.Other[name] }),
		},
		Skill: skill, Values: values,
	}, nil
}

// Usable returns those of the settings that Resolve takes. The mode of s must be among modes.
func Usable(s Settings, modes []match.Mode) Settings {
	usable := Settings{Mode: s.Mode, Keep: s.Keep}
	try := func(change func(*Settings)) {
		changed := usable
		change(&changed)
		if _, refusal := Resolve(changed, modes); refusal == nil {
			usable = changed
		}
	}
	try(func(changed *Settings) { changed.Rotation = s.Rotation })
	for _, row := range For(modes) {
		if value := row.Get(s); value != "" {
			try(func(changed *Settings) { row.Set(changed, value) })
		}
	}
	return usable
}

// check returns value in its usual spelling, if it is allowed.
func (r *Row) check(value string, choices []string) (string, *protocol.Refusal) {
	if r.Most == 0 {
		what := r.Name
		if r.text == nil { // its name need not be a noun
			what += " setting"
		}
		return choose(what, value, choices, func(choice string) string { return choice })
	}
	n, err := strconv.Atoi(value)
	if err != nil || n < r.Least || n > r.Most {
		return "", protocol.Refuse(protocol.ReasonSettings, "%s must be a number from %d to %d.", r.Title(), r.Least, r.Most)
	}
	return strconv.Itoa(n), nil
}

// ChooseMode returns the mode that s names or, if it names none, the first that has its arena.
func ChooseMode(s Settings, modes []match.Mode) (match.Mode, *protocol.Refusal) {
	for _, mode := range modes {
		if _, refusal := ChooseArena(s.Arena, mode.Arenas); s.Mode == "" && refusal == nil {
			return mode, nil
		}
	}
	return choose("mode", s.Mode, modes, modeName)
}

// ChooseArena returns the arena with a name, in any letter case, or the first if no name is given.
func ChooseArena(name string, offered []*arenas.Arena) (*arenas.Arena, *protocol.Refusal) {
	return choose("arena", name, offered, arenaName)
}

func rotation(all []*arenas.Arena, names []string) (chosen []*arenas.Arena, refusal *protocol.Refusal) {
	for _, name := range names {
		arena, refusal := ChooseArena(name, all)
		if refusal != nil {
			return nil, refusal
		}
		if !slices.Contains(chosen, arena) {
			chosen = append(chosen, arena)
		}
	}
	if chosen == nil {
		chosen = all
	}
	return chosen[:min(len(chosen), protocol.MaxOffers)], nil
}

func choose[T any](what, name string, choices []T, nameOf func(T) string) (none T, refusal *protocol.Refusal) {
	for _, choice := range choices {
		if name == "" || strings.EqualFold(strings.TrimSpace(name), nameOf(choice)) {
			return choice, nil
		}
	}
	return none, protocol.Refuse(protocol.ReasonSettings, "There is no %s %.32q. Choose from: %s.",
		what, name, strings.Join(names(choices, nameOf), ", "))
}
