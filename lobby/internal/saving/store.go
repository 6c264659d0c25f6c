package saving

// A Store keeps what must outlast the process. To it, records are opaque bytes. Its methods may block.
type Store interface {
	// Load returns the rooms and the server's bans.
	Load() (rooms, bans Records, err error)
	// Save returns once changes would survive a crash. After an error they are given again, with newer changes.
	Save(changes *Changes) error
	// Matches returns the past matches that have any of the keys of a history.Index or, with no keys, all matches. It
	// leaves out damaged matches.
	Matches(keys ...string) (Records, error)
	// Replay returns a match's file as far as it has been saved, or nil.
	Replay(id string) ([]byte, error)
}

// Records are encoded records by their keys. Among Changes, a nil record is to be deleted.
type Records map[string][]byte

// Changes are what is to be saved at once.
type Changes struct {
	Rooms, Bans, Matches Records
	Parts                []Part
}

// A Part goes into the replay file of a match, which is among the Matches of the same Changes or of earlier Changes.
// The file then ends with it.
type Part struct {
	ID     string
	Room   string // the code of the match's room
	Offset int
	Data   []byte
}
