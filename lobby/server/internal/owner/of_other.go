//go:build !unix

package owner

import "io/fs"

// Of returns the owner of a file.
func Of(fs.FileInfo) Owner { return Self() }
