package arenas_test

import (
	"fmt"

	"sallyport/arenas"
)

func ExampleParse() {
	yard, err := arenas.Parse("yard.arena", []byte(`
game: tag
######
#@..@#
######`))
	fmt.Println(yard.Name, yard.Game, yard.Spawns, yard.At(0, 0).Solid(), err)
	// Output: yard tag [{1 1} {4 1}] true <nil>
}
