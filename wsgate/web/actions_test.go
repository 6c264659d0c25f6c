package web

import (
	"encoding/json"
	"fmt"
	"testing"

	"sallyport/lobby"
	"sallyport/tools/spec"
)

func TestThePageHasTheMenuOfTheTableOfActions(t *testing.T) {
	file := []byte(`// Written from lobby/actiontable.go by: go test ./wsgate/web -run TableOfActions -update

/**
 * @type {{
 *   label: string, question?: string, when?: string[], control: number, ownerOnly?: boolean, aboutPerson?: boolean,
 * }[]}
 */
export const MENU = [
`)
	for _, entry := range lobby.Menu() {
		encoded, err := json.Marshal(entry)
		if err != nil {
			t.Fatal(err)
		}
		file = fmt.Appendf(file, "  %s,\n", encoded)
	}
	spec.Golden(t, "static/protocol/menu.js", append(file, "];\n"...))
}
