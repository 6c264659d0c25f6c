package matchroom

import (
	"cmp"
	"strconv"

	"golang.org/x/text/unicode/norm"

	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/room"
	"sallyport/protocol"
	"sallyport/protocol/lazy"
	"sallyport/protocol/names"
)

// botMark matches what logs and scoreboards put after a bot's name, and anything that looks like it.
var botMark = lazy.Regexp(`(?i)[[({<]` + gap + `b` + gap + `[o0]` + gap + `t` + gap + `[])}>]`)

// official matches a name that could be taken for that of whoever runs the room. Such a name is allowed, and marked.
var official = lazy.Regexp(`(?i)\bh[o0]st(\b|\d)|[o0]rgani[sz]|admin|\bowner|operator|server|moderat|referee`)

const gap = `[ \p{Cf}\p{Mn}]*`

// allowedName returns the name that a person asked for, without bot marks. asked must be valid for names.Clean.
func allowedName(asked string) string {
	name, _ := names.Clean(asked)
	for botMark().MatchString(norm.NFKC.String(name)) { // taking a mark out can form another mark
		name, _ = names.Clean(botMark().ReplaceAllString(norm.NFKC.String(name), " "))
	}
	return cmp.Or(name, "Player")
}

// named returns the person with a name or an alias, however it is spelt, or nil.
func (r *Room) named(name string) *person {
	key := names.Key(name)
	return find(r.people, func(p *person) bool { return p.nameKey == key || p.Alias != "" && names.Key(p.Alias) == key })
}

// uniqueName adds a suffix to a name that is taken.
func (r *Room) uniqueName(wanted string) string {
	name := wanted
	for n := 2; r.named(name) != nil; n++ {
		name = names.WithSuffix(wanted, "-"+strconv.Itoa(n))
	}
	return name
}

// aliasFor returns the alias that goes with a name of p's, which is empty if it needs none.
func (r *Room) aliasFor(p *person, name string) string {
	alias := names.Alias(name, int(p.ID))
	switch alias {
	case name:
		return ""
	case p.Alias:
		return alias
	}
	return r.uniqueName(allowedName(alias)) // what is left without the accents may be a bot's mark
}

// setName gives p a name, and the alias that goes with it.
func (r *Room) setName(p *person, name string) {
	p.Name, p.Alias, p.nameKey = name, r.aliasFor(p, name), names.Key(name)
	p.nameSoundsOfficial = official().MatchString(p.nameKey + " " + p.Alias)
}

// nobodyCalled is the refusal of a name that stands for nobody.
func (r *Room) nobodyCalled(name string) *protocol.Refusal {
	var present []string
	for _, p := range r.people {
		if p.isHuman() {
			present = append(present, p.Name)
		}
	}
	refusal := room.NobodyCalled(name)
	if nearest := names.Nearest(name, present); nearest != "" {
		refusal.Text += " Did you mean “" + nearest + "”?"
	}
	return refusal
}

// askForName renames p, unless somebody else has the name.
func (r *Room) askForName(p *person, asked string) *protocol.Refusal {
	if _, err := names.Clean(asked); err != nil {
		return peer.BadName(asked)
	}
	name := allowedName(asked)
	switch other := r.named(name); {
	case other != nil && other != p:
		return protocol.Refuse(protocol.ReasonName, "Somebody in the room is called %s already.", name)
	case name == p.Name:
		return nil
	}
	if refusal := r.maySpeak(p); refusal != nil { // since a name can say anything
		return refusal
	}
	r.rename(p, name)
	return nil
}

func (r *Room) rename(p *person, name string) {
	r.Shell.Record(room.Event{Type: "rename", Name: p.Name, Value: name, Bot: p.Bot})
	r.setName(p, name)
	r.standings = r.standings.Relabelled(p.who, p.ID, name)
	r.match.Rename(&p.Member)
}
