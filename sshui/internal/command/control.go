package command

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"sallyport/lobby"
	"sallyport/sshui/internal/describe"
)

// roomArg is the first argument of every command about one room.
type roomArg struct {
	Code string `arg:""`
}

func (arg roomArg) find(c *call) (*lobby.Room, error) { return c.find(arg.Code) }

// find returns the room with a code or a link. A host link also counts as --token.
func (c *call) find(code string) (*lobby.Room, error) {
	c.takeToken(code)
	return c.Lobby.Find(c.actor, code)
}

// takeToken prefers a host link's token to the environment's, but not to that of --token.
func (c *call) takeToken(code string) {
	if _, token, isHostLink := strings.Cut(code, "#host="); isHostLink && c.actor.Token == c.session.Token {
		c.actor.Token = token
	}
}

func (arg roomArg) apply(c *call, action lobby.Action) (*lobby.Room, error) {
	room, err := arg.find(c)
	if err != nil {
		return nil, err
	}
	return room, room.Do(c.actor, action)
}

// do does something to the room, and prints its status after that.
func (arg roomArg) do(c *call, verb lobby.Verb, argument string) error {
	return arg.act(c, lobby.Action{Verb: verb, Arg: argument})
}

func (arg roomArg) act(c *call, action lobby.Action) error {
	room, err := arg.apply(c, action)
	if err != nil {
		return err
	}
	return c.printStatus(room)
}

type (
	pauseCmd   struct{ roomArg }
	resumeCmd  struct{ roomArg }
	restartCmd struct{ roomArg }
	lockCmd    struct{ roomArg }
	unlockCmd  struct{ roomArg }
	closeCmd   struct{ roomArg }
	arenaCmd   struct {
		roomArg
		Name string `arg:""`
	}
	setCmd struct {
		roomArg
		Key   string `arg:""`
		Value string `arg:"" rest:""`
	}
	sayCmd struct {
		roomArg
		Text string `arg:"" optional:"" rest:"" usual:""`
		All  bool   `help:"In every room, as: say --all TEXT. For operators."`
	}
	muteCmd   struct{ personArgs }
	unmuteCmd struct{ personArgs }
	teamCmd   struct {
		roomArg
		Words string `arg:"" rest:"" name:"name team"`
	}
)

// personArgs name somebody in a room.
type personArgs struct {
	roomArg
	Name string `arg:"" rest:""`
}

// doTo does something to them. The action's Arg goes after their name.
func (args personArgs) doTo(c *call, action lobby.Action) error {
	more := action.Arg
	_, err := byName(args.Name, func(name string) error {
		action.Arg = name + more
		return args.act(c, action)
	})
	return err
}

func (cmd pauseCmd) Run(c *call) error   { return cmd.do(c, lobby.Pause, "") }
func (cmd resumeCmd) Run(c *call) error  { return cmd.do(c, lobby.Resume, "") }
func (cmd restartCmd) Run(c *call) error { return cmd.do(c, lobby.Restart, "") }
func (cmd lockCmd) Run(c *call) error    { return cmd.do(c, lobby.Lock, "") }
func (cmd unlockCmd) Run(c *call) error  { return cmd.do(c, lobby.Unlock, "") }
func (cmd closeCmd) Run(c *call) error   { return cmd.do(c, lobby.Close, "") }

func (cmd muteCmd) Run(c *call) error   { return cmd.doTo(c, lobby.Action{Verb: lobby.Mute}) }
func (cmd unmuteCmd) Run(c *call) error { return cmd.doTo(c, lobby.Action{Verb: lobby.Unmute}) }

func (cmd sayCmd) Run(c *call) error {
	switch {
	case !cmd.All && cmd.Text == "":
		return usageError{errors.New(`expected "<text>" after the room's code`)}
	case !cmd.All:
		return cmd.do(c, lobby.Say, withoutQuotes(cmd.Text))
	}
	text := strings.TrimSpace(cmd.Code + " " + cmd.Text) // there is no code, so that is the first word
	told, missed, err := c.Lobby.SayAll(c.actor, withoutQuotes(text))
	if err != nil {
		return err
	}
	if len(missed) > 0 {
		c.warn("these rooms are relayed or on their way to another node, and were not told: " + strings.Join(missed, ", "))
	}
	return c.print(map[string][]string{"told": append([]string{}, told...)}, func(w io.Writer) {
		fmt.Fprintf(w, "Said in %s.\n", describe.Counted(len(told), "room"))
	})
}

func (cmd teamCmd) Run(c *call) error {
	cut := strings.LastIndexByte(cmd.Words, ' ')
	if cut < 0 {
		return usageError{errors.New("expected a room's code, a name and a team")}
	}
	move := lobby.Action{Verb: lobby.Team, Arg: " " + withoutQuotes(cmd.Words[cut+1:])}
	return personArgs{cmd.roomArg, cmd.Words[:cut]}.doTo(c, move)
}

func (cmd setCmd) Run(c *call) error {
	cmd.Key, cmd.Value = withoutQuotes(cmd.Key), withoutQuotes(cmd.Value)
	room, err := cmd.apply(c, lobby.Action{Verb: lobby.Set, Arg: cmd.Key + " " + cmd.Value})
	if err != nil {
		return err
	}
	given := url.Values{strings.ToLower(cmd.Key): {cmd.Value}, "mode": {room.Status().Mode}}
	c.warn(c.Lobby.Warnings(c.Lobby.SettingsFromQuery(given))...)
	return c.printStatus(room)
}

func (cmd arenaCmd) Run(c *call) error {
	if cmd.Name == "" { // which the lobby would take for a plain restart
		return usageError{errors.New("the arena's name is empty")}
	}
	return cmd.do(c, lobby.Restart, cmd.Name)
}
