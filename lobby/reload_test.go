package lobby_test

import (
	"net/netip"
	"slices"
	"strings"
	"testing"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/lobby/internal/settings"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// withFolder gives a lobby arenas that are corridors, each of the width in folder.
func withFolder(t *testing.T, folder map[string]int) lobby.Config {
	c := config()
	c.LoadModes = func() ([]match.Mode, error) {
		all := arenas.Builtin()
		for name, width := range folder {
			wall, floor := strings.Repeat("#", width), strings.Repeat(".", max(width-3, 0))
			arena, err := arenas.Parse(name, []byte(wall+"\n#@"+floor+"#\n#"+floor+"@#\n"+wall+"\n"))
			if err != nil {
				return nil, err
			}
			all = append(all, arena)
		}
		return []match.Mode{shooter.Deathmatch(all)}, nil
	}
	var err error
	c.Modes, err = c.LoadModes()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAMatchInPlayKeepsItsArenaThroughAReload(t *testing.T) {
	folder := map[string]int{"alley": 14, "lane": 14}
	w := newWorld(t, withFolder(t, folder))
	on := func(arena string) (*lobby.Room, *lobby.Console) {
		created, err := w.Lobby.Create(operator, lobby.Settings{"arena": arena})
		w.must(err)
		return w.find(created.Code), w.openConsole(w.find(created.Code), operator)
	}
	played, playedMap := on("alley")
	_, emptyMap := on("alley")
	gone, _ := on("lane")
	ann := w.join("ann", played)
	w.join("bo", gone)

	folder["alley"], folder["yard"] = 20, 16
	delete(folder, "lane")
	_, err := w.Lobby.Reload(owner)
	wantRefusal(t, "an owner", err, protocol.ReasonForbidden)
	found, err := w.Lobby.Reload(operator)
	w.must(err)
	if found.String() != "added yard; changed alley; removed lane" {
		t.Errorf("it found: %v", found)
	}
	w.settle()
	if playedMap.Sketch().Ground.Width != 14 || emptyMap.Sketch().Ground.Width != 20 ||
		gone.Status().Arena != "lane" {
		t.Error("only the room in which nobody has played should have changed its arena")
	}
	if !slices.ContainsFunc(ann.Room.Offers[:], func(o protocol.Offer) bool { return string(o.Name) == "yard" }) {
		t.Error("a player is not offered the new arena")
	}
	for _, room := range []*lobby.Room{played, gone} {
		w.must(simnet.Err(room.Do(operator, lobby.Action{Verb: lobby.Restart})))
	}
	if playedMap.Sketch().Ground.Width != 20 || gone.Status().Arena != "courtyard" {
		t.Error("the next matches should be on what there is now")
	}
}

// A slowDirectory does something while it reserves a code.
type slowDirectory struct {
	side
	meanwhile func()
}

func (d *slowDirectory) Reserve(string, netip.Prefix, []string, func(int, int) error) error {
	d.meanwhile()
	return nil
}

func TestARoomThatIsMadeDuringAReloadHasTheNewArenas(t *testing.T) {
	folder, directory := map[string]int{"alley": 14}, &slowDirectory{side: side{isFar: true}}
	c := withFolder(t, folder)
	c.Directory = directory
	w := newWorld(t, c)
	directory.meanwhile = func() {
		folder["alley"] = 20
		_, err := w.Lobby.Reload(operator)
		w.must(err)
	}
	created, err := w.Lobby.Create(operator, lobby.Settings{"arena": "alley"})
	w.must(err)
	console := w.openConsole(w.find(created.Code), operator)
	w.settle()
	if console.Sketch().Ground.Width != 20 {
		t.Error("it plays the arena as it was before")
	}
}

func TestAReloadThatCannotBeUsedChangesNothing(t *testing.T) {
	folder := map[string]int{"alley": 14}
	c := withFolder(t, folder)
	c.Open[settings.Rotation] = "alley"
	w := newWorld(t, c)
	for want, change := range map[string]func(){
		"broken":     func() { folder["alley"], folder["broken"] = 14, 1 },
		"open match": func() { clear(folder) },
	} {
		change()
		folder["yard"] = 16
		if _, err := w.Lobby.Reload(operator); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to name %q", err, want)
		}
		if w.Lobby.Modes()[0].Arena("yard") != nil {
			t.Error("an arena has been added")
		}
	}
}
