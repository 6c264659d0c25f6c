package simnet

import "sallyport/lobby"

// Action returns the action that a verb and the words after it stand for, as in a command.
func Action(verb lobby.Verb, words string) lobby.Action {
	for _, kind := range lobby.Actions() {
		if kind.Verb == verb {
			return kind.Parse(words)
		}
	}
	return lobby.Action{Verb: verb}
}

// Err returns the error of a call that has a result too.
func Err[T any](_ T, err error) error { return err }
