// Package owner tells and changes whose a file is. On Windows no file has an owner, as far as this package knows.
package owner

import (
	"os"
	"os/user"
	"strconv"
)

// An Owner is a user and a group.
type Owner struct{ uid, gid int }

// Self returns the owner of the files that this process makes.
func Self() Owner { return Owner{os.Geteuid(), os.Getegid()} }

// IsSelf reports whether this process runs as the owner's user.
func (o Owner) IsSelf() bool { return o.uid == Self().uid }

// String returns the user's name or, if it has none, number.
func (o Owner) String() string {
	named, err := user.LookupId(strconv.Itoa(o.uid))
	if err != nil {
		return strconv.Itoa(o.uid)
	}
	return named.Username
}

// ForChown returns the user and the group as the command chown takes them.
func (o Owner) ForChown() string { return strconv.Itoa(o.uid) + ":" + strconv.Itoa(o.gid) }

// Give makes a file the owner's, if this process runs as root. Nobody else can give a file away.
func (o Owner) Give(in *os.Root, name string) error {
	if Self().uid != 0 {
		return nil
	}
	return in.Lchown(name, o.uid, o.gid)
}
