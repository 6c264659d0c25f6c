package console

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/sshui/internal/draw"
)

// A settingsForm has a row for each of some settings.
type settingsForm struct {
	modes    []match.Mode
	settings []lobby.Setting
	rows     []*row
	// arenaPicked is false while the arena follows the number of players.
	arenaPicked bool
}

// newSettingsForm returns the form for those of the table's settings that are wanted, filled in with values.
func (c *console) newSettingsForm(values lobby.Settings, wanted func(lobby.Setting) bool) *settingsForm {
	f := &settingsForm{modes: c.lobby.Modes()}
	for _, typed := range []bool{false, true} { // those that the arrow keys change come first
		for _, setting := range c.lobby.SettingsTable() {
			if r := f.rowFor(setting, values); wanted(setting) && (r.field != nil) == typed {
				r.changed = func() {
					f.arenaPicked = f.arenaPicked || setting.Name == "arena"
					f.offerChoices()
				}
				f.settings, f.rows = append(f.settings, setting), append(f.rows, r)
			}
		}
	}
	return f
}

// modeOf returns the mode in values, or the first.
func (f *settingsForm) modeOf(values lobby.Settings) *match.Mode {
	return &f.modes[max(slices.IndexFunc(f.modes, func(m match.Mode) bool { return m.Name == values.Mode }), 0)]
}

func (f *settingsForm) rowFor(setting lobby.Setting, values lobby.Settings) *row {
	const mostToPick = 10
	value, options := cmp.Or(setting.Get(values), setting.Default), setting.Choices(f.modes, f.modeOf(values))
	switch {
	case setting.Name == "arena" && !f.arenaPicked:
		value = arenaFor(f.modeOf(values), values.Bots).Name
	case setting.Name == "skill": // the table has the default first
		options = mapped(slices.Sorted(slices.Values(match.Skills())), match.Skill.String)
	}
	if setting.Most-setting.Least >= mostToPick {
		// It takes one digit too many, so that too much is refused and not cut short.
		return entry(setting.Title(), value, len(strconv.Itoa(setting.Most))+1)
	}
	for n := setting.Least; setting.Most > 0 && n <= setting.Most; n++ {
		options = append(options, strconv.Itoa(n))
	}
	return pick(setting.Title(), options, value)
}

// offerChoices follows the mode that is chosen, whose arenas are its own.
func (f *settingsForm) offerChoices() {
	values := f.values()
	for i, r := range f.rows {
		fresh := f.rowFor(f.settings[i], values)
		r.options, r.chosen = fresh.options, fresh.chosen
	}
}

func (f *settingsForm) values() (values lobby.Settings) {
	for i, r := range f.rows {
		f.settings[i].Set(&values, r.value())
	}
	return values
}

// explain has d say what its chosen row is for, and which settings the mode that is chosen, or else the one in play,
// ignores.
func (f *settingsForm) explain(d *dialog, inPlay string) {
	const helpLines = 2 // always, so that the form keeps its size
	d.note = func(width int) []string {
		help, values := "", f.values()
		values.Mode = cmp.Or(values.Mode, inPlay)
		if d.at < len(f.settings) {
			help = f.help(f.settings[d.at], values, inPlay != "")
		}
		lines := draw.Box(draw.Paragraph(help, draw.Quiet, width), width, helpLines)
		for _, setting := range f.settings {
			if mode := f.modeOf(values); !setting.HeededBy(mode) {
				lines = append(lines, draw.Paragraph(setting.IgnoredBy(mode), draw.Warn, width)...)
			}
		}
		return lines
	}
}

func (f *settingsForm) help(setting lobby.Setting, values lobby.Settings, inRoom bool) string {
	switch {
	case setting.Name == "arena":
		return fmt.Sprintf("%s It is meant for up to %d players.", setting.Help, f.modeOf(values).Arena(values.Arena).Players)
	case setting.Restarts && inRoom:
		return setting.Help + " A change starts a new match, and the scores are lost."
	}
	return setting.Help
}

func (c *console) askSettings() {
	values := lobby.Settings{Other: map[string]string{"warmup": "on"}}
	form := c.newSettingsForm(values, func(setting lobby.Setting) bool {
		return slices.ContainsFunc(c.lobby.Modes(), func(mode match.Mode) bool { return setting.HeededBy(&mode) })
	})
	rows, keep := form.rows, pick("Keep", []string{"until it is empty", "until it is closed"}, "")
	if c.actor.Operator {
		rows = append(slices.Clone(rows), keep)
	}
	form.explain(c.ask("New room", "create", func() bool {
		asked := form.values()
		asked.Keep = keep.chosen == 1
		return c.create(asked)
	}, rows...), "")
}

// askSet opens a dialog for some of a room's settings. It sets those that were changed.
func (s *roomScreen) askSet(heading string, wanted func(lobby.Setting) bool) {
	form := s.newSettingsForm(s.status.InForce(), wanted)
	before := mapped(form.rows, (*row).value)
	form.explain(s.ask(heading, "apply", func() bool {
		for i, r := range slices.Backward(form.rows) { // the first may start a new match, so a refusal should come before it
			set := lobby.Action{Verb: lobby.Set, Arg: form.settings[i].Name + " " + r.value()}
			if r.value() != before[i] && !s.do(set, "Changed.") {
				return false
			}
			before[i] = r.value()
		}
		return true
	}, form.rows...), s.status.Mode)
}

func (s *roomScreen) askRules() {
	s.askSet("Mode and settings",
		func(setting lobby.Setting) bool { return !setting.OfBots && setting.Name != "arena" }) // which has its own screen
}

func (s *roomScreen) botsAction() action {
	if mode := s.backend.Runner.Mode(s.status.Mode); mode.Bot == nil && mode.Name != "" {
		return s.refuse("The mode "+mode.Name+" has no bots.", keyBots)[0]
	}
	return on(keyBots, "bots[ and their skill]", s.askBots)
}

func (s *roomScreen) askBots() {
	s.askSet("Bots", func(setting lobby.Setting) bool { return setting.OfBots })
}
