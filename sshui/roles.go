package sshui

import (
	"cmp"
	"fmt"
	"path/filepath"

	"sallyport/lobby"
	"sallyport/sshui/internal/keyfile"
	"sallyport/sshui/internal/sshd"
)

func (s *Server) operatorsPath() string {
	return cmp.Or(s.flags.Operators, filepath.Join(s.shared.DataDir, "operators"))
}

func (s *Server) hostKeyDir() string { return filepath.Join(s.shared.DataDir, "ssh") }

func (s *Server) openKeyFiles() (err error) {
	s.operators, err = keyfile.Open(s.operatorsPath(), false, s.log)
	if err != nil {
		return fmt.Errorf("the operators file: %w", err)
	}
	if s.flags.Hosts != "" {
		s.hosts, err = keyfile.Open(s.flags.Hosts, true, s.log)
		if err != nil {
			return fmt.Errorf("the hosts file: %w", err)
		}
	}
	return nil
}

// noTouch is for sshd.Config. The file that gives a key its role decides.
func (s *Server) noTouch(fingerprint string) (marked, listed bool) {
	file := s.operators
	if s.hosts != nil && !file.Has(fingerprint) {
		file = s.hosts
	}
	return file.NoTouch(fingerprint), file.Has(fingerprint)
}

// identify says who a session is. Only a proved key gives a role, and the session ends if the key loses it.
func (s *Server) identify(session *sshd.Session) lobby.Actor {
	if session.Fingerprint == "" {
		return lobby.Actor{ID: "guest:" + session.ConnID, Address: session.Address}
	}
	listedIn := func(file *keyfile.File, name string) bool {
		return file != nil && file.Hold(session.Context(), session.Fingerprint, func() {
			session.End(fmt.Errorf("your key was taken out of the %s file", name))
		})
	}
	// A stored room may name its owner by a certificate's own fingerprint.
	actor := lobby.Actor{ID: session.Fingerprint, FormerID: session.CertificateFingerprint, Address: session.Address}
	actor.Operator = listedIn(s.operators, "operators")
	actor.Host = !actor.Operator && listedIn(s.hosts, "hosts")
	actor.Label = s.label(session.Fingerprint)
	return actor
}

// label returns a key's comment in the operators or the hosts file.
func (s *Server) label(fingerprint string) string {
	if s.hosts == nil || s.operators.Has(fingerprint) {
		return s.operators.Comment(fingerprint)
	}
	return s.hosts.Comment(fingerprint)
}
