package polled

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"sallyport/wsgate/internal/socket"
)

// unplugged lets a Stream be made with no socket.
type unplugged struct{ http.ResponseWriter }

func (unplugged) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, _ := net.Pipe()
	return conn, bufio.NewReadWriter(bufio.NewReader(conn), bufio.NewWriter(conn)), nil
}

func newStream(t *testing.T) *socket.Stream {
	t.Helper()
	r := httptest.NewRequest(http.MethodGet, "/", nil)
	r.Header = http.Header{
		"Connection": {"upgrade"}, "Upgrade": {"websocket"},
		"Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="},
	}
	stream, err := socket.Upgrade(unplugged{httptest.NewRecorder()}, r, new(socket.Traffic))
	if err != nil {
		t.Fatal(err)
	}
	return stream
}

// outcome returns all that came of a Stream's input: the messages, the error that ended them, and the answers.
func outcome(stream *socket.Stream) (lines []string) {
	for {
		msg, err := stream.Receive()
		if lines = append(lines, fmt.Sprintf("%x %v", msg, err)); msg == nil {
			var answers bytes.Buffer
			stream.Drain(&answers)
			return append(lines, answers.String())
		}
	}
}

// A trickle is a socket whose bytes arrive when the test says.
type trickle struct {
	bytes.Buffer
	hungUp bool
}

func (s *trickle) Read(p []byte) (int, error) {
	n, err := s.Buffer.Read(p)
	if !s.hungUp {
		err = nil
	}
	return n, err
}

type peeker struct{ *trickle }

func (s peeker) Read(p []byte) (int, error) {
	copied := trickle{*bytes.NewBuffer(s.Bytes()), s.hungUp}
	return copied.Read(p)
}

func TestFramesAreWrittenAsRFC6455SaysAndNoneFollowsAClose(t *testing.T) {
	stream := newStream(t)
	stream.Drain(io.Discard)
	for size, header := range map[int]string{
		0: "\x82\x00", 125: "\x82\x7d", 126: "\x82\x7e\x00\x7e", 65535: "\x82\x7e\xff\xff",
		65536: "\x82\x7f\x00\x00\x00\x00\x00\x01\x00\x00",
	} {
		var sent strings.Builder
		stream.Send(bytes.Repeat([]byte("a"), size))
		if stream.Drain(&sent); sent.String() != header+strings.Repeat("a", size) {
			t.Errorf("%d bytes were sent as %.12q", size, sent.String())
		}
	}
	var sent strings.Builder
	stream.ReadMessages(strings.NewReader("\x88\x82\x00\x00\x00\x00\x03\xe9"), func() {})
	stream.Send([]byte("late"))
	stream.Close(nil)
	if stream.Drain(&sent); sent.String() != "\x88\x02\x03\xe9" {
		t.Errorf("a close frame was answered with %q", sent.String())
	}
}

func TestAStepReadsNoMoreThanItMay(t *testing.T) {
	source := new(trickle)
	source.Write(bytes.Repeat([]byte("\x8a\x80\x00\x00\x00\x00"), 1000))
	var s stepper
	s.start(receiver{read: source}, newStream(t), func() {})
	defer s.stop()
	if s.step(2, false); source.Len() < 6000-1024 || source.Len() == 6000 {
		t.Errorf("%d of 6000 bytes are left", source.Len())
	}
}

// However the bytes are spread over ticks, they give what gorilla makes of them when it can block.
func FuzzStepsReadAsGorillaDoes(f *testing.F) {
	const key = "\x00\x00\x00\x00"
	for _, frames := range []string{
		"\x82\x83" + key + "abc" + "\x82\x80" + key,
		"\x89\x82" + key + "hi" + "\x82\x87" + key + "\x08\x01\x00\x00\x00\x00\x00",
		"\x02\x81" + key + "a" + "\x8a\x80" + key + "\x80\xff\x00\x00\x00\x00\x00\x00\x00\x01" + key + "b",
		"\x82\xfe\x02\x01" + key + string(make([]byte, 513)),
		strings.Repeat("\x82\x85\x01\x02\x04\x08input", 9) + "\x02\x80" + key + "\x82\x81" + key + "a",
		strings.Repeat("\x82\x86"+key+"\x82\x80"+key, 9) + "\x82\x00" + key,
		strings.Repeat("\x82\xfe\x00\x03\x01\x02\x04\x08abc", 9) + "\x82\xff" + key + "\x00\x00\x00\x01" + key + "a",
		"\x81\x81" + key + "a", "\x88\x82" + key + "\x03\xe8", "\x82\x01a", "GET / HTTP/1.1",
	} {
		f.Add([]byte(frames), []byte{1})
		f.Add([]byte(frames), []byte{0, 7, 255, 2})
		f.Add([]byte(frames), []byte{11, 12, 6, 6})
	}
	f.Fuzz(func(t *testing.T, frames, sizes []byte) {
		frames = frames[:min(len(frames), socket.MaxFramingBytes/2)] // that limit is checked between reads
		blocking, stepped, source := newStream(t), newStream(t), new(trickle)
		blocking.ReadMessages(bytes.NewReader(frames), func() {})

		var s stepper
		from := receiver{read: source, peek: peeker{source}, drop: source}
		s.start(from, stepped, func() {})
		defer s.stop()
		rest := bytes.NewReader(frames)
		for _, size := range slices.Repeat(sizes, 64) {
			_, _ = io.CopyN(source, rest, int64(size)) // it may run out
			s.step(1+int(size%3), size%2 == 1)
			if size%4 == 1 {
				s.source.release()
			}
		}
		_, _ = io.Copy(source, rest)
		source.hungUp = true
		for steps := 0; s.step(len(frames)+1, true); steps++ {
			if steps == 3 {
				t.Fatal("the reader goes on after the hang-up")
			}
		}
		if got, want := outcome(stepped), outcome(blocking); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
