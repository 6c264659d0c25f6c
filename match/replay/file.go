// Package replay records a match as the calls that were made to its game, and plays them again. docs/replays.md
// specifies the file.
package replay

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"sallyport/protocol/wire"
)

const (
	magic = "sallyport replay"
	// format is the version of the file's layout. Every one that was ever released stays readable.
	// Format 2 adds kindEarlier, and stand-ins.
	format = 2
	// MaxBytes bounds a file, and what it unpacks to: several times the longest match.
	MaxBytes = 64 << 20
)

// A Packer makes a file of a Recorder's output, a block at a time, so that it can be written while the match goes on.
// The zero value is at the start of a file.
type Packer struct {
	started bool
	sum     uint32
}

// A Compressor is the megabyte that packing needs. Any number of Packers can take turns with one.
type Compressor struct {
	writer *flate.Writer
	packed bytes.Buffer
}

// Append appends records to dst, as the next part of the file.
func (p *Packer) Append(dst, records []byte, c *Compressor) []byte {
	if len(records) == 0 {
		return dst
	}
	c.packed.Reset()
	if c.writer == nil {
		// The records are differences already, and searching them for repeats gains next to nothing.
		c.writer, _ = flate.NewWriter(nil, flate.HuffmanOnly) // the level is valid
	}
	c.writer.Reset(&c.packed)
	_, _ = c.writer.Write(records) // a Buffer takes everything
	_ = c.writer.Close()
	return p.block(dst, c.packed.Bytes())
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
	errNoReplay = errors.New("it is not a Sallyport replay")
	errCut      = errors.New("the file is cut short")
	errTooLarge = fmt.Errorf("it is larger than any replay: the limit is %d MB", MaxBytes>>20)
)

// scan returns the sound blocks at the start of a file, a Packer that goes on after them, and where they end. The error
// is nil if they are a whole file.
func scan(file []byte) (blocks [][]byte, after Packer, end int, err error) {
	const frame = 8 // a length and a checksum
	at := len(magic) + 2
	if len(file) < at || !bytes.HasPrefix(file, []byte(magic)) {
		return nil, after, 0, errNoReplay
	}
	if version := binary.LittleEndian.Uint16(file[len(magic):]); version < 1 || version > format {
		return nil, after, 0, fmt.Errorf(
			"it has format %d, and this program reads up to %d: use a newer one", version, format)
	}
	for len(file)-at >= frame && int64(binary.LittleEndian.Uint32(file[at:])) <= int64(len(file)-at-frame) {
		body := file[at+4:][:binary.LittleEndian.Uint32(file[at:])]
		next := at + frame + len(body)
		sum := crc32.Update(after.sum, crc32.IEEETable, file[end:next-4])
		switch {
		case sum != binary.LittleEndian.Uint32(file[next-4:]):
			return blocks, after, end, fmt.Errorf("the file is damaged, between bytes %d and %d", end, next)
		case len(body) == 0 && next < len(file):
			return blocks, after, end, errors.New("stray bytes follow the end of the replay")
		case len(body) == 0:
			return blocks, after, next, nil
		}
		blocks, after, at, end = append(blocks, body), Packer{true, sum}, next, next
	}
	return blocks, after, end, errCut
}

// Seal ends a file whose writer died, after its last whole block. Any other file is returned as it is.
func Seal(file []byte) []byte {
	blocks, after, end, err := scan(file)
	if err != nil { // after a power cut, what had not reached the disk may read as zeros
		blocks, after, end, err = scan(file[:max(len(bytes.TrimRight(file, "\x00")), end)])
	}
	if errors.Is(err, errCut) && len(blocks) > 0 {
		return after.End(file[:end:end])
	}
	return file
}

// unpack returns the records of a whole file.
func unpack(file []byte) ([]byte, error) {
	if len(file) > MaxBytes {
		return nil, errTooLarge
	}
	blocks, _, _, err := scan(file)
	if err != nil {
		return nil, err
	}
	var records bytes.Buffer
	reader := flate.NewReader(nil)
	for _, block := range blocks {
		_ = reader.(flate.Resetter).Reset(bytes.NewReader(block), nil) // it never fails
		if _, err := records.ReadFrom(io.LimitReader(reader, int64(MaxBytes+1-records.Len()))); err != nil {
			return nil, fmt.Errorf("a block does not unpack: %w", err)
		}
		if records.Len() > MaxBytes {
			return nil, errTooLarge
		}
	}
	return records.Bytes(), nil
}
