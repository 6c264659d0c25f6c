//go:build !linux

package secure

import "net"

// hasHungUp cannot tell without reading, which only Linux offers a way around.
func hasHungUp(net.Conn) bool { return false }
