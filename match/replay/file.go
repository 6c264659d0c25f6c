// Package replay records a match as the calls that were made to its game, and plays them again. docs/replays.md
// specifies the file.
package replay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"
	"unicode/utf8"

	"github.com/klauspost/compress/flate" // whose writer takes a tenth of the memory
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sallyport/protocol/wire"
)

const (
	magic = "sallyport replay"
	// format is the version of the file's layout. Every format that was ever released stays readable. Format 2 adds
	// stand-ins, and the kinds of record from kindEarlier on. Format 3 adds those from kindSeat on, and says that the
	// game was given moves without Rewind.RoundsBack.
	format = 3
	// MaxBytes bounds a file, and what it unpacks to: several times the longest match.
	MaxBytes = 64 << 20
	// maxGrowth is how many times its size a block can unpack to: a Packer spends at least a bit on each byte.
	maxGrowth = 8
	// frame is what a block has around its body: a length and a checksum.
	frame = 8
)

// A Packer makes a file of a Recorder's output, a block at a time, so that it can be written while the match goes on.
// The zero value is at the start of a file.
type Packer struct {
	started bool
	sum     uint32
}

// All Packers take turns with one compressor. It is made as the program starts, from memory that is still untouched, so
// that the 260 kB which it never uses do not become resident.
var (
	compressing sync.Mutex
	// The records are differences already, and searching them for repeats gains next to nothing.
	compressor, _ = flate.NewWriter(nil, flate.HuffmanOnly) // the level is valid
	compressed    bytes.Buffer
)

// Append appends records to dst, as the next part of the file.
func (p *Packer) Append(dst, records []byte) []byte {
	if len(records) == 0 {
		return dst
	}
	compressing.Lock()
	defer compressing.Unlock()
	compressed.Reset()
	compressor.Reset(&compressed)
	_, _ = compressor.Write(records) // a Buffer takes everything
	_ = compressor.Close()
	return p.block(dst, compressed.Bytes())
}

// End appends what ends the file.
func (p *Packer) End(dst []byte) []byte { return p.block(dst, nil) }

// block appends body with its length, and the checksum of the whole file up to there.
func (p *Packer) block(dst, body []byte) []byte {
	w := wire.Writer(dst)
	if !p.started {
		w, p.started = w.Bytes([]byte(magic)).U16(format), true
	}
	w = w.U32(uint32(len(body))).Bytes(body)
	p.sum = crc32.Update(p.sum, crc32.IEEETable, w[len(dst):])
	return w.U32(p.sum)
}

var (
	errNoReplay   = errors.New("it is not a Sallyport replay")
	errCut        = errors.New("the file is cut short")
	errTooLarge   = fmt.Errorf("it is larger than any replay: the limit is %d MB", MaxBytes>>20)
	errGrowth     = errors.New("a block unpacks to more than a server can have put in it")
	errPowerShell = errors.New("it was rewritten as text, as the > of PowerShell before 7.4 does, and cannot be mended; " +
		`fetch it again with: cmd /c "ssh HOST replay ID > FILE"`)
)

func damaged(from, to int) error {
	return fmt.Errorf("the file is damaged, between bytes %d and %d", from, to)
}

func formatOf(file []byte) uint16 { return binary.LittleEndian.Uint16(file[len(magic):]) }

// scan returns the sound blocks at the start of a file, a Packer that goes on after them, and where they end. The error
// is nil if they are a whole file.
func scan(file []byte) (blocks [][]byte, after Packer, end int, err error) {
	at := len(magic) + 2
	if len(file) < at || !bytes.HasPrefix(file, []byte(magic)) {
		return nil, after, 0, errNoReplay
	}
	if version := formatOf(file); version < 1 || version > format {
		return nil, after, 0, fmt.Errorf(
			"it has format %d, and this program reads up to %d: use a newer one", version, format)
	}
	for len(file)-at >= frame && int64(binary.LittleEndian.Uint32(file[at:])) <= int64(len(file)-at-frame) {
		body := file[at+4:][:binary.LittleEndian.Uint32(file[at:])]
		next := at + frame + len(body)
		sum := crc32.Update(after.sum, crc32.IEEETable, file[end:next-4])
		switch {
		case sum != binary.LittleEndian.Uint32(file[next-4:]):
			return blocks, after, end, damaged(end, next)
		case len(body) == 0 && next < len(file):
			return blocks, after, end, errors.New("stray bytes follow the end of the replay")
		case len(body) == 0:
			return blocks, after, next, nil
		}
		blocks, after, at, end = append(blocks, body), Packer{true, sum}, next, next
	}
	return blocks, after, end, errCut
}

// unpack returns the records of a whole file.
func unpack(file []byte, pace Pace) ([]byte, error) {
	if len(file) > MaxBytes {
		return nil, errTooLarge
	}
	blocks, _, _, err := scan(file)
	if err != nil && rewrittenAsText(file) {
		return nil, errPowerShell
	}
	if err != nil {
		return nil, err
	}
	if err := pace(0); err != nil { // so that no memory is taken while the work waits to begin
		return nil, err
	}
	// Busy play unpacks to under one and a half times its size. A Buffer that has to grow takes twice what it needs.
	records := bytes.NewBuffer(make([]byte, 0, min(len(file)*3/2, MaxBytes)))
	reader := flate.NewReader(nil)
	packed := 0
	for _, block := range blocks {
		_ = reader.(flate.Resetter).Reset(bytes.NewReader(block), nil) // it never fails
		most := int64(maxGrowth * len(block))
		switch n, err := records.ReadFrom(io.LimitReader(reader, min(most, int64(MaxBytes-records.Len()))+1)); {
		case err != nil:
			return nil, fmt.Errorf("a block does not unpack: %w", err)
		case n > most:
			return nil, errGrowth
		case records.Len() > MaxBytes:
			return nil, errTooLarge
		}
		packed += len(block)
		if err := pace(float64(packed) / float64(len(file))); err != nil {
			return nil, err
		}
	}
	return records.Bytes(), nil
}

// IsPrivate reports whether a file holds the value of a setting that is text, which only the host may know.
func IsPrivate(file []byte) bool {
	const mostHeader = 256 << 10
	blocks, _, _, _ := scan(file) // a damaged file has fewer blocks
	var start bytes.Buffer
	for i := 0; i < len(blocks) && start.Len() < mostHeader; i++ {
		block := flate.NewReader(bytes.NewReader(blocks[i]))
		_, _ = start.ReadFrom(io.LimitReader(block, mostHeader)) // a damaged block gives fewer bytes
	}
	return readHeader(new(wire.NewReader(start.Bytes()))).private
}

// rewrittenAsText reports whether a file begins as a replay, but is whole lines of Unicode. Packed blocks never are.
func rewrittenAsText(file []byte) bool {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file) // what is broken becomes U+FFFD
	return bytes.HasPrefix(text, []byte(magic)) && bytes.HasSuffix(text, []byte("\n")) && utf8.Valid(text)
}
