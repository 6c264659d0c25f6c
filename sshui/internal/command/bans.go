package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"strings"
	"time"

	"sallyport/lobby"
	"sallyport/protocol/names"
	"sallyport/sshui/internal/backend"
	"sallyport/sshui/internal/plain"
)

// banArgs are CODE NAME, but for --server, with which one argument may do. Help shows the usual form.
type banArgs struct {
	roomArg
	Name string `arg:"" optional:"" rest:"" usual:""`
}

var errNoName = usageError{errors.New("expected a room's code and a name")}

type reasonFlag struct {
	Reason string `placeholder:"TEXT" rest:"" help:"Why. They are told."`
}

type kickCmd struct {
	personArgs
	reasonFlag
}

func (cmd kickCmd) Run(c *call) error {
	return cmd.doTo(c, lobby.Action{Verb: lobby.Kick, Reason: cmd.Reason})
}

type banCmd struct {
	banArgs
	For    duration `placeholder:"TIME" help:"How long, such as 30m, 12h or 7d; up to a year. Default: a day."`
	Server bool     `help:"From every room; also as: ban --server ADDRESS or CIDR. For operators."`
	reasonFlag
}

func (cmd banCmd) Run(c *call) error {
	switch {
	case cmd.Name != "":
		return cmd.banPerson(c)
	case cmd.Server:
		return cmd.banAddress(c)
	}
	return errNoName
}

func (cmd banCmd) banPerson(c *call) error {
	room, err := cmd.find(c)
	if err != nil {
		return err
	}
	visitors, err := room.Visitors(c.actor)
	if err != nil {
		return err
	}
	before, _ := room.Secrets(c.actor) // the open match has none
	verb, list := lobby.Ban, room.Bans
	if cmd.Server {
		verb, list = lobby.BanEverywhere, c.Lobby.Bans
	}
	earlier, _ := list(c.actor) // whoever may not see them is refused next
	banned, err := byName(cmd.Name, func(name string) error {
		return room.Do(c.actor, lobby.Action{Verb: verb, Arg: name, For: time.Duration(cmd.For), Reason: cmd.Reason})
	})
	if err != nil {
		return err
	}
	if after, _ := room.Secrets(c.actor); before != nil && after != nil && after.HostToken != before.HostToken {
		c.warn("they held the room's host token, so it has a new one: " + after.HostToken)
	}
	for _, v := range visitors {
		if v.Alias != "" && names.Same(v.Alias, banned) {
			banned = v.Name
		}
	}
	isBanned := func(name string) bool { return names.Same(name, banned) }
	if i := slices.IndexFunc(visitors, func(v lobby.Visitor) bool { return isBanned(v.Name) }); i >= 0 {
		others := visitors[i].Neighbours
		if cmd.Server {
			others = c.peopleAt()[lobby.AddressKey(visitors[i].Address)]
		}
		c.warnOfSharing(others, "They stay, but nobody new gets in from there.")
	}
	bans, err := list(c.actor)
	if err != nil {
		return err
	}
	// The alias of somebody who has left is not among the visitors, so their ban is known only by being new.
	other := func(b lobby.Banned) bool { return !isBanned(b.Name) && slices.Contains(earlier, b) }
	return c.printBans(slices.DeleteFunc(bans, other))
}

func (cmd banCmd) banAddress(c *call) error {
	people := c.peopleAt()
	ban, err := c.Lobby.BanNetwork(c.actor, withoutQuotes(cmd.Code), time.Duration(cmd.For), cmd.Reason)
	if err != nil {
		return err
	}
	var removed []string
	for key, there := range people {
		if ban.Address.Overlaps(key) {
			removed = append(removed, there...)
		}
	}
	slices.Sort(removed)
	c.warnOfSharing(removed, "They were removed, but for a room's owner.")
	return c.printBans([]lobby.Banned{ban})
}

// peopleAt returns, to an operator, who is on the server from each address.
func (c *call) peopleAt() map[netip.Prefix][]string {
	people := map[netip.Prefix][]string{}
	for code, room := range c.ownRooms {
		visitors, _ := room.Visitors(c.actor) // none, if the room has just changed hands
		for _, v := range visitors {
			key := lobby.AddressKey(v.Address)
			people[key] = append(people[key], v.Name+" in "+code)
		}
	}
	return people
}

// ownRooms yields the rooms that the caller controls, with their codes.
func (c *call) ownRooms(yield func(string, *lobby.Room) bool) {
	for _, status := range c.Lobby.Rooms(c.actor) {
		if status.Code == lobby.OpenCode && !c.actor.Operator {
			continue
		}
		if room, err := c.Lobby.Find(c.actor, status.Code); err == nil && !yield(status.Code, room) {
			return
		}
	}
}

func (c *call) warnOfSharing(people []string, consequence string) {
	if len(people) > 0 {
		fmt.Fprintf(c.session.Stderr, "warning: the same address is shared by %s. %s\n",
			plain.List(people), consequence)
	}
}

type unbanCmd struct {
	banArgs
	Server bool `help:"Lift a ban from every room, as: unban --server NAME or ADDRESS. For operators."`
}

func (cmd unbanCmd) Run(c *call) error {
	var err error
	remaining := bansCmd{Server: cmd.Server}
	switch {
	case cmd.Server:
		who := strings.TrimSpace(cmd.Code + " " + cmd.Name) // there is no code, so that is the name's first word
		_, err = byName(who, func(name string) error { return c.Lobby.Unban(c.actor, name) })
	case cmd.Name == "":
		err = errNoName
	default:
		remaining.Code = cmd.Code
		_, err = byName(cmd.Name, func(name string) error {
			_, err := cmd.apply(c, lobby.Action{Verb: lobby.Unban, Arg: name})
			return err
		})
	}
	if err != nil {
		return err
	}
	return remaining.Run(c)
}

type bansCmd struct {
	Code   string `arg:"" optional:""`
	Server bool   `help:"Only the bans from every room. For operators."`
}

func (cmd bansCmd) Run(c *call) error {
	bans, err := cmd.list(c)
	if err != nil {
		return err
	}
	return c.printBans(bans)
}

func (cmd bansCmd) list(c *call) ([]lobby.Banned, error) {
	switch {
	case cmd.Server && cmd.Code != "":
		return nil, usageError{errors.New("give a room's code or --server, not both")}
	case cmd.Server:
		return c.Lobby.Bans(c.actor)
	case cmd.Code != "":
		room, err := c.find(cmd.Code)
		if err != nil {
			return nil, err
		}
		return room.Bans(c.actor)
	}
	// What the lobby refuses is not the caller's to see, and is left out.
	servers, _ := c.Lobby.Bans(c.actor)
	all := append([]lobby.Banned{}, servers...)
	for _, room := range c.ownRooms {
		bans, _ := room.Bans(c.actor)
		all = append(all, bans...)
	}
	return all, nil
}

func (c *call) printBans(bans []lobby.Banned) error {
	return c.print(bans, func(w io.Writer) {
		if len(bans) == 0 {
			fmt.Fprintln(w, "No bans.")
			return
		}
		fmt.Fprintf(w, "FROM\tNAME\t%sUNTIL\tBY\tREASON\n", c.operatorsColumn("ADDRESS"))
		for _, b := range bans {
			fmt.Fprintf(w, "%s\t%s\t%s%s\t%s\t%s\n", cmp.Or(b.Room, "server"), orDash(b.Name),
				c.operatorsColumn(b.Address.String()), b.Until.UTC().Format(time.RFC3339),
				plain.Text(backend.Key{ID: b.By, Name: b.ByName}.String()), orDash(b.Reason))
		}
	})
}
