//go:build linux

package main

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"

	"sallyport/protocol"
	"sallyport/tools/terminal"
)

// terminals fills the open match with SSH players, while a private room plays over WebSocket. What a player costs is
// their share of the difference from the cost of the private room alone.
func (b *bench) terminals() {
	fmt.Println("\n| SSH players | Server, % of a core | For each | kB/s for each | Frames a second " +
		"| Other room's gaps within 3 ms of 33.3, % | 99% are below, ms | Longest, ms |")
	var alone float64
	for _, colors := range []struct{ name, term string }{
		{"None", ""}, {"8, true colour", "xterm-direct"}, {"8, 256 colours", "xterm-256color"},
	} {
		s := b.serve("--bots", "0", "--frags", "99")
		var seen tally
		var clients []*ssh.Client
		for len(clients) < protocol.MaxSeats && colors.term != "" {
			clients = append(clients, s.play(colors.term, uint64(len(clients)), &seen))
		}
		time.Sleep(warmUp)
		others := b.load(s, protocol.MaxSeats, *fight)
		sent, frames := seen.bytes.Load(), seen.frames.Load()
		cpu := s.cpuPercent(*fight)
		sent, frames = seen.bytes.Load()-sent, seen.frames.Load()-frames
		r := report(others)
		if seen.gone.Load() > 0 {
			check(fmt.Errorf("%d SSH players were dropped", seen.gone.Load()))
		}
		for _, client := range clients {
			client.Close()
		}
		s.kill()

		each := "| | "
		if n := float64(len(clients)); n == 0 {
			alone = cpu
		} else {
			seconds := n * fight.Seconds()
			each = fmt.Sprintf("%.2f | %.1f | %.1f", (cpu-alone)/n, float64(sent)/1000/seconds, float64(frames)/seconds)
		}
		fmt.Printf("| %s | %.2f | %s | %.2f | %.1f | %.1f |\n",
			colors.name, cpu, each, r.SteadyPercent, r.GapMs.P99, r.GapMs.Max)
	}
}

// A tally is what all the SSH players have been sent, before encryption.
type tally struct{ bytes, frames, gone atomic.Int64 }

// play seats a player at a terminal of 120 x 40 that tells of no key's release, and has them fight until closed.
func (s *server) play(term string, seed uint64, seen *tally) *ssh.Client {
	client, err := ssh.Dial("tcp", s.ssh, terminal.ClientConfig(s.operator))
	check(err)
	session, err := client.NewSession()
	check(err)
	keys, err := session.StdinPipe()
	check(err)
	session.Stdout = &display{answers: keys, seen: seen}
	check(session.RequestPty(term, 40, 120, nil))
	check(session.Start("play"))
	go press(keys, rand.New(rand.NewPCG(seed, 0)))
	go func() {
		_ = session.Wait() // it has no reason to end by itself
		seen.gone.Add(1)
	}()
	return client
}

// press runs, turns and fires without rest, so that the whole picture changes in every frame.
func press(keys io.Writer, random *rand.Rand) {
	const left, right = "\x1b[D", "\x1b[C"
	moves := []string{"w", "w", "w", "a", "d", left, left, left, right, " ", " "}
	for range time.Tick(time.Second / 8) {
		if _, err := io.WriteString(keys, moves[random.IntN(len(moves))]); err != nil {
			return
		}
	}
}

// A display counts frames and answers the cursor query that ends each. An emulator would do the same, but eight would
// take the cores that the server is measured on.
type display struct {
	answers io.Writer
	seen    *tally
	tail    []byte // which may hold the start of a query
}

var (
	cursorQuery = []byte("\x1b[6n")
	cursorMove  = regexp.MustCompile(`\x1b\[(\d+;\d+)H$`)
)

func (d *display) Write(p []byte) (int, error) {
	const longestQuery = 16 // with the move before it
	d.seen.bytes.Add(int64(len(p)))
	d.tail = append(d.tail, p...)
	for {
		frame, rest, found := bytes.Cut(d.tail, cursorQuery)
		end := frame[max(len(frame)-longestQuery, 0):]
		if !found {
			d.tail = append(d.tail[:0], end...)
			return len(p), nil
		}
		if place := cursorMove.FindSubmatch(end); place != nil {
			d.seen.frames.Add(1)
			if _, err := fmt.Fprintf(d.answers, "\x1b[%sR", place[1]); err != nil {
				return 0, err
			}
		}
		d.tail = rest
	}
}
