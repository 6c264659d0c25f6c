package wsgate

import (
	"net/http"

	"github.com/gorilla/websocket"

	"sallyport/lobby"
	"sallyport/protocol/relay"
	"sallyport/wsgate/internal/socket"
)

// serveRelay is a host's way in. What the lobby refuses is told by a close code, which a browser can read.
func (s *Server) serveRelay(w http.ResponseWriter, r *http.Request) {
	header, token := http.Header{}, r.URL.Query().Get("token")
	if s.public.Host != "" {
		header.Set(relay.PublicURLHeader, s.public.String())
	}
	if offered := websocket.Subprotocols(r); len(offered) > 0 && offered[0] == relay.Resume {
		header.Set("Sec-WebSocket-Protocol", relay.Resume)
		token = offered[len(offered)-1] // if there is none, "resume" is a wrong one
	}
	client, _ := s.client(r)
	if place := s.reserve(w, r, lobby.Arrival{Address: client}); place != nil && !s.passedThrough(w, r, place, "", token) {
		pipe, err := socket.UpgradePipe(w, r, header, &s.traffic, socket.HostLimits)
		if s.upgraded(place, client, err) {
			s.plug(place, pipe, s.lobby.HostRelay(pipe, client, token))
		}
	}
}

func (s *Server) connectGuest(w http.ResponseWriter, r *http.Request, place *place, arrival lobby.Arrival) {
	pipe, err := socket.UpgradePipe(w, r, nil, &s.traffic, socket.GuestLimits)
	if s.upgraded(place, arrival.Address, err) {
		s.plug(place, pipe, s.lobby.JoinRelay(pipe, arrival))
	}
}

func (s *Server) plug(place *place, pipe *socket.Pipe, jack lobby.Jack) {
	s.hold(place, pipe, func() { pipe.Run(jack) })
}
