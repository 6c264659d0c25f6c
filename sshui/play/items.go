package play

import (
	"fmt"
	"slices"
	"strconv"

	"sallyport/match"
	"sallyport/protocol"
)

// What the menu offers.

func simpleItem(label string, do func()) item { return item{label: label, do: func(string) { do() }} }

func (s *session) controlItem(label string, action protocol.Action) item {
	return simpleItem(label, func() { s.visit.control(action, "") })
}

// choiceItem returns an item whose option, after a prefix, is an action's argument.
func (s *session) choiceItem(label, value string, options []string, action protocol.Action, prefix string) item {
	return item{label: label, value: value, options: options, do: func(option string) {
		s.visit.control(action, prefix+option)
	}}
}

func (s *session) mainItems() []item {
	v := &s.visit
	items := []item{
		simpleItem("Back to the game", func() {}),
		simpleItem("Copy the invite link", func() { s.copy(s.invite) }),
		simpleItem(pick(s.codeHidden, "Show", "Hide")+" the code and link", func() { s.codeHidden = !s.codeHidden }),
	}
	if v.seated() || v.client.People.Self().Line > 0 {
		items = append(items, s.controlItem("Watch", protocol.ActionWatch))
	} else {
		items = append(items, s.controlItem("Take a seat", protocol.ActionPlay))
	}
	if link := s.replayLink(); link != "" {
		items = append(items, simpleItem("Copy the replay's link", func() { s.copy(link) }))
	}
	if s.canVote() {
		items = append(items, s.choiceItem("Vote for", v.client.People.Self().Vote, s.candidates(), protocol.ActionVote, ""))
	}
	if v.has(protocol.FeaturePeople) {
		items = append(items, item{label: "People…", opens: &page{"People", (*session).peopleItems}})
	}
	if v.hosts() {
		pause := pick(v.client.Room.Paused, "Resume", pick(s.gathering(), "Start the match", "Pause"))
		items = append(items, simpleItem(pause, s.togglePause), s.controlItem("Start again", protocol.ActionRestart),
			s.choiceItem("Arena", string(v.client.Room.Arena), v.arenas(), protocol.ActionRestart, ""))
	}
	if v.owns() {
		items = append(items, item{label: "The room…", opens: &page{"The room", (*session).ownerItems}})
	}
	return append(items, simpleItem("Leave", func() { s.leaving = true }))
}

func (s *session) ownerItems() []item {
	v, room := &s.visit, &s.visit.client.Room
	sets := func(label, key, value string, options []string) item {
		return s.choiceItem(label, value, options, protocol.ActionSet, key+" ")
	}
	counts := []string{"0"} // filling up to one player is the same as having no bots
	for n := 2; n <= protocol.MaxSeats; n++ {
		counts = append(counts, strconv.Itoa(n))
	}
	modes := labels(room.Modes[:room.ModeCount], func(mode []byte) string { return string(mode) })
	items := []item{
		simpleItem("Copy the host link", func() { s.copy(fmt.Sprintf("%s#host=%x", s.invite, v.hostToken)) }),
		sets("Mode", "mode", string(room.Mode), modes),
	}
	noBots := func(row protocol.Setting) bool { return row.Name == "bots" && !row.Heeded }
	if !slices.ContainsFunc(v.client.Settings.Rows, noBots) {
		items = append(items, sets("Bots fill to", "bots", strconv.Itoa(int(room.Bots)), counts),
			sets("Their skill", "skill", string(room.Skill), labels(match.Skills(), match.Skill.String)))
	}
	for _, row := range v.client.Settings.Rows {
		if row.Heeded && slices.Contains(row.Choices, onOrOff(true)) {
			items = append(items, sets(capitalized(safe([]byte(row.Name))), row.Name, row.Value, row.Choices))
		}
	}
	if len(v.client.Standings.Rows) > 0 {
		items = append(items, s.controlItem("Reset the standings", protocol.ActionResetStandings))
	}
	return items
}

func (s *session) peopleItems() []item {
	v := &s.visit
	items := []item{simpleItem("Change your name", s.startRenaming)}
	if v.isOn("chat") {
		items = append(items,
			simpleItem(pick(s.chat.hiddenAll, "Show chat", "Hide all chat"), func() { s.chat.hiddenAll = !s.chat.hiddenAll }))
	}
	for _, p := range v.client.People.Rows {
		if choices := s.choicesAbout(p); len(choices) > 0 {
			options := labels(choices, func(choice item) string { return choice.label })
			// The space keeps a person from having the label of another item.
			items = append(items, item{label: nameToShow(p.Name) + " ", options: options, do: func(option string) {
				if i := slices.Index(options, option); i >= 0 {
					choices[i].do("")
				}
			}})
		}
	}
	return items
}

// choicesAbout returns what the player can do about somebody else.
func (s *session) choicesAbout(p protocol.Person) (choices []item) {
	v := &s.visit
	if p.Bot || p.ID == v.client.People.You {
		return nil
	}
	asks := func(label string, action protocol.Action, argument string) {
		choices = append(choices, simpleItem(label, func() { v.control(action, argument) }))
	}
	if hidden := s.chat.hidden[p.ID]; v.isOn("chat") {
		toggle := func() { s.chat.hidden[p.ID] = !hidden }
		choices = append(choices, simpleItem(pick(hidden, "show chat", "hide chat"), toggle))
	}
	if !v.owns() {
		return choices
	}
	asks(pick(p.Muted, "unmute", "mute"), pick(p.Muted, protocol.ActionUnmute, protocol.ActionMute), p.Name)
	if team := s.teamAfter(p.Seat); team != "" {
		asks("move to "+team, protocol.ActionMoveToTeam, p.Name+" "+team)
	}
	asks("remove", protocol.ActionKick, p.Name)
	return choices
}
