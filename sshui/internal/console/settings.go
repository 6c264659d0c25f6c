package console

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/sshui/internal/draw"
)

// A settingsForm has a row for each of some settings.
type settingsForm struct {
	modes []match.Mode
	names []string // of the rows' settings
	rows  []*row
	// arenaPicked is false while the arena follows the number of players.
	arenaPicked bool
}

// newSettingsForm returns the form for those of the table's settings that are wanted, filled in with values.
func (c *console) newSettingsForm(values lobby.Settings, wanted func(protocol.Setting) bool) *settingsForm {
	f := &settingsForm{modes: c.lobby.Modes()}
	for _, typed := range []bool{false, true} { // those that the arrow keys change come first
		for _, setting := range f.table(values) {
			if r := f.rowFor(setting, values); wanted(setting) && (r.field != nil) == typed {
				r.changed = func() {
					f.arenaPicked = f.arenaPicked || setting.Name == protocol.SettingArena
					f.offerChoices()
				}
				f.names, f.rows = append(f.names, setting.Name), append(f.rows, r)
			}
		}
	}
	return f
}

// modeOf returns the mode in values, or the first.
func (f *settingsForm) modeOf(values lobby.Settings) *match.Mode {
	chosen := func(m match.Mode) bool { return m.Name == values[protocol.SettingMode] }
	return &f.modes[max(slices.IndexFunc(f.modes, chosen), 0)]
}

// table returns the settings as they are for the mode in values.
func (f *settingsForm) table(values lobby.Settings) []protocol.Setting {
	return lobby.SettingsTable(f.modes, f.modeOf(values))
}

func (f *settingsForm) rowFor(setting protocol.Setting, values lobby.Settings) *row {
	value := cmp.Or(values[setting.Name], setting.Usual())
	if setting.Name == protocol.SettingArena && !f.arenaPicked {
		bots, _ := strconv.Atoi(values[protocol.SettingBots]) // none, if it is left out
		value = arenaFor(f.modeOf(values), bots).Name
	}
	if options := setting.Options(); options != nil {
		return pick(setting.Title(), options, value)
	}
	// It takes one digit too many, so that too much is refused and not cut short.
	return entry(setting.Title(), value, len(strconv.Itoa(setting.Most))+1)
}

// offerChoices follows the mode that is chosen, whose arenas are its own.
func (f *settingsForm) offerChoices() {
	values := f.values()
	for _, setting := range f.table(values) {
		if i := slices.Index(f.names, setting.Name); i >= 0 {
			fresh := f.rowFor(setting, values)
			f.rows[i].options, f.rows[i].chosen = fresh.options, fresh.chosen
		}
	}
}

func (f *settingsForm) values() (values lobby.Settings) {
	for i, r := range f.rows {
		values = values.With(f.names[i], r.value())
	}
	return values
}

// explain has d say what its chosen row is for, and which settings the mode that is chosen, or else the one in play,
// ignores.
func (f *settingsForm) explain(d *dialog, inPlay string) {
	const helpLines = 2 // always, so that the form keeps its size
	d.note = func(width int) []string {
		values := f.values()
		values = values.With(protocol.SettingMode, cmp.Or(values[protocol.SettingMode], inPlay))
		var help, warnings []string
		for _, setting := range f.table(values) {
			i := slices.Index(f.names, setting.Name)
			if i == d.at {
				help = draw.Paragraph(f.help(setting, values, inPlay != ""), draw.Quiet, width)
			}
			if i >= 0 && !setting.Heeded {
				warnings = append(warnings, draw.Paragraph(setting.IgnoredBy(f.modeOf(values).Name), draw.Warn, width)...)
			}
		}
		return append(draw.Box(help, width, helpLines), warnings...)
	}
}

func (f *settingsForm) help(setting protocol.Setting, values lobby.Settings, inRoom bool) string {
	switch {
	case setting.Name == protocol.SettingArena:
		arena := f.modeOf(values).Arena(values[setting.Name])
		return fmt.Sprintf("%s It is meant for up to %d players.", setting.Help, arena.Players)
	case setting.Restarts && inRoom:
		return setting.Help + " A change starts a new match, and the scores are lost."
	}
	return setting.Help
}

func (c *console) askSettings() {
	hasBots := slices.ContainsFunc(c.lobby.Modes(), func(mode match.Mode) bool { return mode.Bot != nil })
	hasGoal := slices.ContainsFunc(c.lobby.Modes(), func(mode match.Mode) bool { return !mode.FixedGoal })
	form := c.newSettingsForm(lobby.Settings{"warmup": "on"}, func(setting protocol.Setting) bool {
		return (hasBots || !ofBots(setting)) && (hasGoal || setting.Name != protocol.SettingGoal)
	})
	rows, keep := form.rows, pick("Keep", []string{"until it is empty", "until it is closed"}, "")
	if c.actor.Operator {
		rows = append(slices.Clone(rows), keep)
	}
	form.explain(c.ask("New room", "create", func() bool {
		return c.create(form.values().With(lobby.KeepSetting, []string{"", "on"}[keep.chosen]))
	}, rows...), "")
}

// askSet opens a dialog for some of a room's settings. It sets those that were changed.
func (s *roomScreen) askSet(heading string, wanted func(protocol.Setting) bool) {
	inForce := lobby.Settings{}
	for _, setting := range s.status.Settings {
		inForce[setting.Name] = setting.Value
	}
	form := s.newSettingsForm(inForce, wanted)
	before := mapped(form.rows, (*row).value)
	form.explain(s.ask(heading, "apply", func() bool {
		for i, r := range slices.Backward(form.rows) { // the first may start a new match, so a refusal should come before it
			set := lobby.Action{Verb: lobby.Set, Key: form.names[i], Value: r.value()}
			if r.value() != before[i] && !s.do(set, "Changed.") {
				return false
			}
			before[i] = r.value()
		}
		return true
	}, form.rows...), s.status.Mode)
}

func (s *roomScreen) askRules() {
	s.askSet("Mode and settings", func(setting protocol.Setting) bool {
		return !ofBots(setting) && setting.Name != protocol.SettingArena // each has a key of its own
	})
}

func (s *roomScreen) botsAction() action {
	if mode := s.backend.Runner.Mode(s.status.Mode); mode.Bot == nil && mode.Name != "" {
		return s.refuse("The mode "+mode.Name+" has no bots.", keyBots)[0]
	}
	return on(keyBots, "bots[ and their skill]", func() { s.askSet("Bots", ofBots) })
}

func ofBots(setting protocol.Setting) bool {
	return setting.Name == protocol.SettingBots || setting.Name == protocol.SettingSkill
}
