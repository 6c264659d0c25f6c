package native

import (
	"crypto/rand"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"sallyport/arenas/userfile"
	"sallyport/sshui/play"
)

// maxSeedBytes is several times what is written.
const maxSeedBytes = 256

// guestName returns the name of a user who has chosen none. It comes from a random seed, since a name made from the
// login or the machine's name would let a stranger check a guess at those. Where the seed cannot be kept, the name
// lasts for this run.
func guestName() string {
	seed := []byte(rand.Text())
	if cache, err := os.UserCacheDir(); err == nil {
		path := filepath.Join(cache, "sallyport", "guest-seed")
		if kept, _ := userfile.Read(path, maxSeedBytes); len(kept) > 0 {
			seed = kept
		} else {
			_ = os.MkdirAll(filepath.Dir(path), 0o700)
			_ = os.WriteFile(path, seed, 0o600)
		}
	}
	return play.GuestName(seed, "")
}

// login returns the user's name, without the domain that Windows puts before it.
func login() string {
	current, err := user.Current()
	if err != nil {
		return os.Getenv("USER")
	}
	return current.Username[strings.LastIndexByte(current.Username, '\\')+1:]
}
