package replay

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"io"
)

// Whole returns a file that has its end. A file whose writer died, or still writes, is ended after its last whole
// block. A file that is damaged, or has no whole block, is an error.
func Whole(file []byte) ([]byte, error) {
	blocks, after, end, err := scan(file)
	if err == nil {
		return file, nil
	}
	// After a power cut, what had not reached the disk may read as zeros.
	file = file[:max(len(bytes.TrimRight(file, "\x00")), end)]
	switch _, _, _, err := scan(file); {
	case err == nil:
		return file, nil
	case !errors.Is(err, errCut) || len(blocks) == 0:
		return nil, err
	case !beginsBlock(file[end:]):
		return nil, damaged(end, len(file))
	}
	return after.End(file[:end:end]), nil
}

// beginsBlock reports whether rest, which is shorter than its length says, is the start of a block. To scan, a damaged
// length looks like a cut, but then the DEFLATE behind it is broken, or ends somewhere else than the length says.
func beginsBlock(rest []byte) bool {
	if len(rest) <= 4 || binary.LittleEndian.Uint32(rest) == 0 {
		return true
	}
	body := bytes.NewReader(rest[4:])
	_, err := io.CopyN(io.Discard, flate.NewReader(body), maxGrowth*body.Size()+1)
	if errors.Is(err, io.EOF) { // only the checksum is missing
		return body.Size()-int64(body.Len()) == int64(binary.LittleEndian.Uint32(rest))
	}
	return errors.Is(err, io.ErrUnexpectedEOF)
}
