// Package games runs the game for visitors over SSH. Its client runs here on the server, and enters the lobby as any
// other does, so it meets the same seats, locks, bans and limits on guessing.
package games

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"sallyport/lobby"
	"sallyport/lobby/address"
	"sallyport/match"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/sshd"
	"sallyport/sshui/play"
)

// A Runner runs the games of all sessions. It is safe for concurrent use.
type Runner struct {
	Lobby  *lobby.Lobby
	Games  play.Games
	Remote Remote // nil if no room runs elsewhere
	SSH    string // what visitors type to reach the server
	// Places is how many may play or watch at once, and PerAddress how many of each from one address.
	Places, PerAddress int

	askGames sync.Once
	columns  map[string]Columns // by game

	mu                sync.Mutex
	players, watchers address.Set[*sshd.Session]
}

// A Request is what a visitor asks for.
type Request struct {
	Arrival lobby.Arrival // its Address is the session's
	Name    string        // as from play.ChooseName
	Colors  play.Colors
	// HostToken, if it is the room's, makes the player its owner.
	HostToken string

	room *lobby.Room // nil for a replay, which any node can show
	link string      // a replay's
}

// Columns are what a scoreboard calls a player's score and deaths.
type Columns struct{ Score, Deaths string }

// Columns returns those that a mode names, or else its game in a terminal, or else the usual ones.
func (r *Runner) Columns(modeName string) Columns {
	r.askGames.Do(func() { // a game is megabytes, and consoles ask at every frame
		r.columns = map[string]Columns{}
		for name, newGame := range r.Games {
			score, deaths := newGame().Columns()
			r.columns[name] = Columns{score, deaths}
		}
	})
	mode := r.Mode(modeName)
	return Columns{
		strings.ToUpper(cmp.Or(mode.ScoreName, r.columns[mode.Game].Score, "score")),
		strings.ToUpper(cmp.Or(mode.DeathsName, r.columns[mode.Game].Deaths, "deaths")),
	}
}

// Shows reports whether a mode can be played or watched in a terminal.
func (r *Runner) Shows(modeName string) bool { return r.Games[r.Mode(modeName).Game] != nil }

// Mode returns the mode with a name, which is empty if this node lacks it.
func (r *Runner) Mode(name string) match.Mode {
	for _, mode := range r.Lobby.Modes() {
		if mode.Name == name {
			return mode
		}
	}
	return match.Mode{}
}

func onlyInBrowser(modeName, link string) error {
	return fmt.Errorf("%s cannot be shown in a terminal; open this in a browser: %s", modeName, link)
}

// Room returns the request to play in the room with a code, or to watch it, under the visitor's user name.
func (r *Runner) Room(session *sshd.Session, actor lobby.Actor, code string, watch bool) (Request, error) {
	room, err := r.Lobby.Find(actor, code)
	if err != nil {
		return Request{}, err
	}
	status := room.Status()
	if status.Relay != nil { // a client here would have this server decode and draw whatever a stranger sends
		command := "sallyport play " + status.Invite
		if watch {
			command += " --watch"
		}
		return Request{}, fmt.Errorf("room %s runs on its host's machine, so join it from your own: %s", status.Code, command)
	}
	if !r.Shows(status.Mode) {
		return Request{}, onlyInBrowser(status.Mode, status.Invite)
	}
	request := Request{Arrival: lobby.Arrival{Code: status.Code, Watch: watch}, Name: defaultName(session), room: room}

	actor.Operator = false // one who comes to play is a guest like any other
	if secrets, err := room.Secrets(actor); err == nil {
		request.HostToken = secrets.HostToken
	} else if actor.Token != "" {
		return Request{}, err
	}
	return request, nil
}

// Replay returns the request to watch a past match.
func (r *Runner) Replay(session *sshd.Session, played lobby.Played) (Request, error) {
	if !r.Shows(played.Mode) {
		return Request{}, onlyInBrowser(played.Mode, played.Link)
	}
	arrival := lobby.Arrival{Replay: played.ID, Watch: true}
	return Request{Arrival: arrival, Name: defaultName(session), link: played.Link}, nil
}

func defaultName(session *sshd.Session) string {
	name, _ := play.ChooseName("", session.User) // it fails only for a name that was asked for
	return name
}

// command returns the SSH command that makes this request.
func (q Request) command() string {
	switch {
	case q.Arrival.Replay != "":
		return "replay " + q.Arrival.Replay
	case q.Arrival.Watch:
		return "watch " + q.Arrival.Code
	}
	return "play " + q.Arrival.Code
}

// Run has the session's terminal until the visitor leaves the game, and restores it.
func (r *Runner) Run(session *sshd.Session, request Request) error {
	arrival := request.Arrival
	leave, err := r.enter(session, arrival)
	if err != nil {
		return err
	}
	defer leave()
	err = play.Run(session.Context(), session.Terminal.Direct(), play.Config{
		Games: r.Games, Depth: request.Colors.Depth(session.Terminal.Profile),
		Code: arrival.Code, Watch: arrival.Watch, Name: request.Name, HostToken: play.ParseToken(request.HostToken),
		Dial:   r.dialer(session, request),
		Invite: func(_, told string) string { return cmp.Or(request.link, told) },
	})
	if errors.Is(err, sshd.ErrStopping) { // this client stops with it, so it cannot rejoin by itself
		how := "run"
		if request.Name != defaultName(session) { // the name brings the score back
			how = "run this with the same --name"
		}
		when := "once it is back"
		if describe.HandsOver(r.Lobby.Nodes()) {
			when = "to go on through another of its nodes"
		}
		return fmt.Errorf("%w; %s, %s: %s -t %s", err, when, how, r.SSH, request.command())
	}
	return err
}

const otherWaysIn = "a browser or sallyport play still gets you in"

// Use returns how many of the places are taken, for lobby.AddLimit.
func (r *Runner) Use() lobby.Limit {
	r.mu.Lock()
	defer r.mu.Unlock()
	return lobby.Limit{Name: "terminal-players", Used: r.players.Len() + r.watchers.Len(), Most: r.Places}
}

func (r *Runner) enter(session *sshd.Session, arrival lobby.Arrival) (leave func(), err error) {
	counted := &r.players
	if arrival.Watch {
		counted = &r.watchers
	}
	refuse := func(reason, text, remedy string) error {
		r.Lobby.ReportRefusal(lobby.Refused{
			Address: session.Address, Code: arrival.Code, Reason: reason, Text: "Over SSH: " + text + ".", Remedy: remedy,
		})
		return errors.New(text)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.Places == 0:
		return nil, errors.New("this server runs no games over SSH; " + otherWaysIn)
	case len(counted.From(session.Address)) >= r.PerAddress && !r.Lobby.Allows(session.Address):
		return nil, refuse("address-limit",
			fmt.Sprintf("too many are in a game from your address (the limit is %d)", r.PerAddress), lobby.RemedyAllow)
	case r.players.Len()+r.watchers.Len() >= r.Places:
		return nil, refuse("terminal-limit",
			fmt.Sprintf("too many are in a game over SSH (the limit is %d); %s", r.Places, otherWaysIn),
			"An operator can raise --terminal-players.")
	}
	counted.Add(session.Address, session)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		counted.Remove(session.Address, session)
	}, nil
}
