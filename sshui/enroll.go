package sshui

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/natefinch/atomic"

	"sallyport/lobby"
	"sallyport/sshui/internal/sshd"
)

// enrollMinutes is how long the token works. Output is often kept, and whoever reads it later must gain nothing.
const enrollMinutes = 15

var errEnrollExpired = fmt.Errorf("that token has expired, since it lasts %d minutes; "+
	"restart the server for a new one, or add your public key to its operators file", enrollMinutes)

// An enrollment is the one chance to become the first operator of a server that has started without any.
type enrollment struct {
	sync.Mutex
	token  string      // empty once there is an operator
	expiry *time.Timer // nil unless the token works
}

func (s *Server) enrollPath() string { return filepath.Join(s.shared.DataDir, "enroll") }

func (s *Server) beginEnrollment() {
	s.enrollment.Lock()
	defer s.enrollment.Unlock()
	s.removeEnrollFile() // a crash leaves it behind
	if s.operators.Unused() {
		s.enrollment.token = rand.Text()
		s.enrollment.expiry = time.AfterFunc(enrollMinutes*time.Minute, s.endEnrollment)
	}
}

func (s *Server) endEnrollment() {
	s.enrollment.Lock()
	defer s.enrollment.Unlock()
	s.endEnrollmentLocked()
}

func (s *Server) endEnrollmentLocked() {
	if s.enrollment.expiry != nil {
		s.enrollment.expiry.Stop()
		s.enrollment.expiry = nil
		s.removeEnrollFile()
	}
}

func (s *Server) removeEnrollFile() {
	if err := os.Remove(s.enrollPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.log.Warn("an enroll command that has ended cannot be removed", "error", err)
	}
}

// EnrollCommand returns the command that makes whoever runs it the first operator. It returns nothing once there is an
// operator, or 15 minutes after New.
func (s *Server) EnrollCommand() string {
	s.enrollment.Lock()
	defer s.enrollment.Unlock()
	if s.enrollment.expiry == nil {
		return ""
	}
	return s.runner.SSH + " enroll " + s.enrollment.token
}

// enrollGreeting says how to become the first operator, if there is none. Others can read the journal, so a greeting
// that goes there names a private file in place of the command.
func (s *Server) enrollGreeting(toJournal bool) string {
	command := s.EnrollCommand()
	if command == "" {
		return ""
	}
	const opening = "There is no operator yet. To become the first, "
	if !toJournal {
		return fmt.Sprintf(opening+"run this within %d minutes:\n\n  %s", enrollMinutes, command)
	}
	path := s.enrollPath()
	if err := atomic.WriteFile(path, strings.NewReader(command+"\n")); err != nil { // a new file has the mode 0600
		s.log.Error("the enroll command cannot be written", "error", err)
		return opening + "add your public key to this file:\n\n  " + s.operatorsPath()
	}
	return fmt.Sprintf(opening+"run the command in this file within %d minutes:\n\n  %s", enrollMinutes, path)
}

// enroll adds the session's key to the operators file, if token is the token that EnrollCommand shows.
func (s *Server) enroll(session *sshd.Session, token string) error {
	e := &s.enrollment
	e.Lock()
	defer e.Unlock()
	if !s.operators.Unused() {
		e.token = ""
	}
	token = strings.ToUpper(strings.TrimFunc(token, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) }))
	switch {
	case e.token == "" || subtle.ConstantTimeCompare([]byte(token), []byte(e.token)) != 1:
		return s.shared.Lobby.WrongGuess(lobby.Actor{Address: session.Address},
			"That token enrolls nobody. The server makes one when it starts without an operator, and it works once.")
	case e.expiry == nil:
		return errEnrollExpired
	case session.Key == nil:
		return errors.New("you came without a key, so there is nothing to enroll; make one with ssh-keygen")
	}
	// Whoever has the token has seen the server's own output or files, and may be told its paths.
	if err := s.operators.Add(session.Key); err != nil {
		return fmt.Errorf("your key was not enrolled: %w", err)
	}
	e.token = ""
	s.endEnrollmentLocked()
	s.log.Info("enroll", "by", session.Fingerprint, "address", session.Address)
	return nil
}
