package room

import "time"

// A Verb is something that can be done to a room. It is also the name of its command, and the type of its event.
type Verb string

// An Action is a verb and its arguments. The table of actions says which arguments each verb takes.
type Action struct {
	Verb       Verb
	Name       string // of the person whom it is about, as typed
	Team       string
	Text       string
	Arena      string // to start again on; empty for the arena in play
	Key, Value string // of a setting

	For    time.Duration // of a ban; 0 for a day
	Reason string        // of a kick or a ban, which the person is told
}
