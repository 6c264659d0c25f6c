package matchroom

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"sallyport/lobby/internal/room"
	"sallyport/protocol"
)

// tidy leaves single spaces between the words of a name and none around it, as a page shows it and as ssh passes it on.
func tidy(name string) string { return strings.Join(strings.Fields(name), " ") }

// botMark matches what logs and scoreboards put after a bot's name, and what would be taken for that.
var botMark = regexp.MustCompile(`(?i)[[({<] *b[o0]t *[])}>]`)

// withoutBotMark returns the name that a person gets for the one they asked for.
func withoutBotMark(name string) string {
	for botMark.MatchString(name) { // taking one out can leave another
		name = botMark.ReplaceAllString(name, " ")
	}
	return cmp.Or(tidy(name), "Player")
}

// named returns the person with a name, in any letter case, or nil.
func (r *Room) named(name string) *person {
	for _, p := range r.people {
		if strings.EqualFold(p.Name, name) {
			return p
		}
	}
	return nil
}

// uniqueName adds a suffix to a name that is taken, in any letter case.
func (r *Room) uniqueName(wanted string) string {
	name := wanted
	for n := 2; r.named(name) != nil; n++ {
		suffix := "-" + strconv.Itoa(n)
		name = wanted[:min(len(wanted), protocol.MaxName-len(suffix))] + suffix
	}
	return name
}

// askForName changes p's name to one that nobody else has.
func (r *Room) askForName(p *person, asked string) *protocol.Refusal {
	if !protocol.ValidName([]byte(asked)) {
		return protocol.Refuse(protocol.ReasonName, "A name is 1 to %d printable ASCII characters.", protocol.MaxName)
	}
	name := withoutBotMark(asked)
	if other := r.named(name); other != nil && other != p {
		return protocol.Refuse(protocol.ReasonName, "Somebody in the room is called %s already.", other.Name)
	}
	if name != p.Name {
		r.rename(p, name)
	}
	return nil
}

func (r *Room) rename(p *person, name string) {
	r.Shell.Record(room.Event{Type: "rename", Name: p.Name, Value: name, Bot: p.Bot})
	r.Recorder.Rename(&p.Member, name)
	r.match.Rename(&p.Member, name)
}
