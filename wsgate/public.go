package wsgate

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/protocol/lazy"
	"sallyport/wsgate/web"
)

// A publicURL is what the server's links begin with.
type publicURL struct {
	url.URL
	given bool // by the operator or a tunnel; otherwise it is only this machine's own address
}

func (s *Server) public() *publicURL { return s.publicURL.Load() }

func (s *Server) setPublicURL(text string, given bool) {
	parsed, _ := url.Parse(text) // checked already
	s.publicURL.Store(&publicURL{*parsed, given})
}

var plainHost = lazy.Regexp(`^[\w.:\[\]-]+$`)

// originFor returns the scheme and the host by which the sender of r knows the server. It may be whatever that sender
// has claimed, so nobody else must be shown it.
func (s *Server) originFor(r *http.Request) string {
	public, asked := s.public(), s.proxies.hosts(r)[0]
	origin := url.URL{Scheme: public.Scheme, Host: public.Host}
	if !public.given && plainHost().MatchString(asked) {
		origin.Host = asked
		if slices.Contains(headerList(r, "X-Forwarded-Proto"), "https") {
			origin.Scheme = "https"
		}
	}
	return origin.String()
}

func (s *Server) pagePlace(r *http.Request) web.Place {
	return web.Place{Origin: s.originFor(r), Base: baseOf(&s.public().URL)}
}

func (s *Server) servePage(w http.ResponseWriter, r *http.Request) {
	at := s.pagePlace(r)
	at.Game = s.ownGame
	if mode := s.previewedMode(r); mode.Folder != nil {
		at.Game = mode.Title
		if picture := mode.Folder.Picture(); picture != "" && path.Ext(picture) != ".svg" { // which no chat shows
			at.Picture = path.Join("games", mode.Version(), picture)
		}
	}
	s.site.ServePage(w, r, at)
}

// previewer matches the programs that fetch a link for a chat.
var previewer = lazy.Regexp(`(?i)bot\b|preview|externalhit|whatsapp|synapse`)

// previewedMode returns what the room of a link plays, if a chat asks. A wrong code counts as a guess, as at any door.
// A browser is not told, since any site could have it ask, and so use up its guesses.
func (s *Server) previewedMode(r *http.Request) (found match.Mode) {
	if !previewer().MatchString(r.UserAgent()) || r.PathValue("id") != "" {
		return found
	}
	client, _ := s.client(r)
	asker := lobby.Actor{Address: client}
	room, err := s.lobby.Find(asker, cmp.Or(r.PathValue("code"), lobby.OpenCode))
	if err != nil {
		return found
	}
	status, err := room.StatusFor(asker)
	for _, mode := range s.lobby.Modes() {
		if err == nil && mode.Name == status.Mode {
			found = mode
		}
	}
	return found
}

func (s *Server) serveScreen(w http.ResponseWriter, r *http.Request) {
	s.site.ServeScreen(w, r, s.pagePlace(r))
}

func (s *Server) serveResultsPage(w http.ResponseWriter, r *http.Request) {
	s.site.ServeResults(w, r, s.pagePlace(r))
}
