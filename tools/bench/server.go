//go:build linux

package main

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"

	"sallyport/tools/terminal"
)

type server struct {
	*process
	http, ssh string
	scheme    string // of its WebSockets
	operator  ssh.Signer
}

func (b *bench) serve(flags ...string) *server {
	data, err := os.MkdirTemp(b.dir, "data") // a new folder, or the last run's rooms would come back
	check(err)
	_, key, err := ed25519.GenerateKey(nil)
	check(err)
	s := &server{scheme: "ws", http: "127.0.0.1:" + freePort(), ssh: "127.0.0.1:" + freePort()}
	if slices.Contains(flags, "--tls-cert") {
		s.scheme = "wss"
	}
	s.operator, err = ssh.NewSignerFromKey(key)
	check(err)
	check(os.WriteFile(filepath.Join(b.dir, "operators"), ssh.MarshalAuthorizedKey(s.operator.PublicKey()), 0o600))
	s.process = start(b.sallyport, append(flags, "--http", s.http, "--ssh", s.ssh, "--data", data,
		"--operators", filepath.Join(b.dir, "operators"),
		"--max-rooms", "5000", "--rooms-per-address", "5000", "--conns-per-address", "5000")...)
	until("the server listens", func() bool {
		conn, err := net.Dial("tcp", s.http)
		return err == nil && conn.Close() == nil
	})
	return s
}

// certify returns the flags for TLS, with a certificate that the programs started from now on trust.
func (b *bench) certify() []string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(err)
	template := &x509.Certificate{IPAddresses: []net.IP{{127, 0, 0, 1}}, NotAfter: time.Now().Add(24 * time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	check(err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	check(err)
	file := filepath.Join(b.dir, "tls.pem")
	check(os.WriteFile(file, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...), 0o600))
	check(os.Setenv("SSL_CERT_FILE", file))
	return []string{"--tls-cert", file, "--tls-key", file}
}

func until(what string, done func() bool) {
	for end := time.Now().Add(10 * time.Second); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			check(errors.New("waited in vain until " + what))
		}
	}
}

func (b *bench) load(s *server, players int, length time.Duration) *process {
	return start(b.sallyport, "load", s.scheme+"://"+s.http, "--json", "--players", strconv.Itoa(players),
		"--duration", length.String())
}

// A loadReport is the part of load's JSON that the tables show.
type loadReport struct {
	SnapshotsPerSecond float64                    `json:"snapshots_per_second"`
	GapMs              struct{ P99, Max float64 } `json:"snapshot_gap_ms"`
	SteadyPercent      float64                    `json:"steady_gaps_percent"`
	MbitPerSecond      float64                    `json:"mbit_per_second"`
}

// report waits for a load, in which nobody may be refused or dropped.
func report(p *process) (r loadReport) {
	p.wait()
	check(json.Unmarshal(p.stdout.Bytes(), &r))
	return r
}

// skippedTicks reads the log of a server that has ended.
func (s *server) skippedTicks() (total int) {
	for _, found := range regexp.MustCompile(`skipped_ticks=(\d+)`).FindAllStringSubmatch(s.stderr.String(), -1) {
		n, _ := strconv.Atoi(found[1])
		total += n
	}
	return total
}

// openRoomScreens has an operator open n consoles of 200 x 50 on the private rooms, once the given number of rooms
// exists.
func (s *server) openRoomScreens(n, rooms int) (hangUp func()) {
	var clients []*ssh.Client
	session := func() *ssh.Session {
		if len(clients) > 0 {
			if session, err := clients[len(clients)-1].NewSession(); err == nil {
				return session
			}
		}
		client, err := ssh.Dial("tcp", s.ssh, terminal.ClientConfig(s.operator))
		check(err)
		clients = append(clients, client)
		session, err := client.NewSession()
		check(err)
		return session
	}
	until("the rooms are made", func() bool {
		out, err := session().Output("rooms --json")
		return err == nil && strings.Count(string(out), `"code"`) > rooms
	})
	for i := range n {
		console := session()
		keys, err := console.StdinPipe()
		check(err)
		var screen transcript
		console.Stdout, console.Stderr = &screen, io.Discard
		check(console.RequestPty("xterm-256color", 50, 200, nil))
		check(console.Shell())
		until("the lobby shows", func() bool { return screen.shows("OPEN") })
		_, err = io.WriteString(keys, strings.Repeat(terminal.Down, 1+i%rooms)+terminal.Enter)
		check(err)
		until("the room shows", func() bool { return screen.shows("pause") })
	}
	return func() {
		for _, client := range clients {
			client.Close()
		}
	}
}

// A transcript is what a console has sent.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) shows(text string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.Contains(t.text.String(), text)
}
