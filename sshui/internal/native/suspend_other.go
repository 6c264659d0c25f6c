//go:build !unix

package native

func refuseSuspension() {}
