package wire_test

import (
	"fmt"

	"sallyport/protocol/wire"
)

func Example() {
	x := -300
	state := wire.Writer(nil).U16(uint16(x)).Bool(true).Str([]byte("hi"))

	r := wire.NewReader(state)
	fmt.Println(int16(r.U16()), r.Bool(), string(r.Str()), r.Done())
	// Output: -300 true hi <nil>
}
