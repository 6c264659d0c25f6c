package lobby_test

import (
	"encoding/json"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/pong"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

const fragsIgnored = "The mode pong ignores the setting frags."

func TestASettingThatTheModeIgnoresIsAcceptedWithAWarning(t *testing.T) {
	m := newMachine(t)
	for _, c := range []struct {
		given lobby.Settings
		want  []string
	}{
		{lobby.Settings{"mode": "pong", "frags": "3"}, []string{fragsIgnored}},
		{lobby.Settings{"arena": m.config.Modes[1].Arenas[0].Name, "frags": "3"}, []string{fragsIgnored}},
		{lobby.Settings{"mode": "pong", "minutes": "3", "bots": "2"}, nil},
		{lobby.Settings{"frags": "3"}, nil},
	} {
		_, err := m.Lobby.Create(operator, c.given)
		if got := m.Lobby.Warnings(c.given); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%+v: error %v and warnings %q, want %q", c.given, err, got, c.want)
		}
	}
}

func TestOnlyTheClientThatGaveAnIgnoredSettingIsWarned(t *testing.T) {
	m := newMachine(t)
	create := func(asked lobby.Settings) *simnet.Player {
		return m.Join(simnet.Visit{Arrival: lobby.Arrival{Create: &asked}, Name: "ann", Game: new(pong.Predictor)})
	}
	want := func(when string, p *simnet.Player, text string) {
		t.Helper()
		m.settle()
		if p.Err != nil || string(p.Notice.Text) != text || text != "" && p.Notice.Kind != protocol.NoticeServer {
			t.Errorf("%s: error %v and notice %q of kind %v, want %q", when, p.Err, p.Notice.Text, p.Notice.Kind, text)
		}
	}
	maker := create(lobby.Settings{"mode": "pong", "frags": "3"})
	want("the maker", maker, fragsIgnored)
	want("a guest", m.enter("bo", string(maker.Room.Code), nil, new(pong.Predictor)), "")

	host := create(lobby.Settings{"mode": "pong"})
	guest := m.enter("bo", string(host.Room.Code), nil, new(pong.Predictor))
	host.Control(protocol.ActionSet, "minutes 3")
	want("after a setting that is heeded", host, "")
	host.Control(protocol.ActionSet, "frags 3")
	want("after one that is not", host, fragsIgnored)
	want("the guest after that", guest, "")
}

func TestANewRowOfTheTableIsAllThatASettingNeeds(t *testing.T) {
	m := newMachine(t)
	table := lobby.SettingsTable(nil, nil)
	m.config.Modes[0].Settings = []match.Setting{{Name: "gravity", Least: 1, Most: 50, Default: "10"}}
	m.crash()
	want := func(when, code, value string) {
		t.Helper()
		encoded, err := json.Marshal(m.find(code).Status().JSON())
		m.must(err)
		if !strings.Contains(string(encoded), `"gravity":"`+value+`"`) {
			t.Errorf("%s: want %s in %s", when, value, encoded)
		}
	}
	wantTold := func(when string, p *simnet.Player, value string) {
		t.Helper()
		m.settle()
		rows, row := p.Settings.Rows, protocol.Setting{Name: "gravity", Value: value, Least: 1, Most: 50}
		row.Heeded, row.Restarts = true, true
		if len(rows) != len(table)+1 || !reflect.DeepEqual(rows[len(table)], row) {
			t.Errorf("%s: want %+v last in %+v", when, row, rows)
		}
	}
	want("by default", lobby.OpenCode, "10")

	_, err := m.Lobby.Create(owner, m.Lobby.SettingsFromQuery(url.Values{"gravity": {"51"}}))
	wantRefusal(t, "too much in the query", err, protocol.ReasonSettings)
	code := m.open(m.Lobby.SettingsFromQuery(url.Values{"gravity": {"25"}})).Code
	ann := m.enter("ann", code, nil, new(shooter.Predictor))
	want("from the query", code, "25")
	wantTold("from the query", ann, "25")

	m.act(code, lobby.Set, "Gravity 30")
	m.act(code, lobby.Set, "frags 5")
	for _, bad := range []string{"0", "51", "much"} {
		err := simnet.Err(m.find(code).Do(owner, lobby.Action{Verb: lobby.Set, Key: "gravity", Value: bad}))
		wantRefusal(t, "set to "+bad, err, protocol.ReasonSettings)
	}
	want("once it is set", code, "30")
	wantTold("once it is set", ann, "30")

	m.crash()
	want("after a crash", code, "30")
	wantTold("after a crash", m.enter("bo", code, nil, new(shooter.Predictor)), "30")

	m.config.Modes[0].Settings = nil
	m.crash()
	if status := m.find(code).Status(); status.JSON().Frags != 5 || status.JSON().Settings["gravity"] != "" {
		t.Errorf("in a release without the row: %+v", status)
	}
}
