package backup

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"sallyport/lobby/internal/history"
)

const (
	maxFileBytes = 256 << 20
	maxEntries   = 4 * history.MaxMatches
	maxNameBytes = 512
	// What is unpacked may be maxFileBytes and this many times what was read. Replays, the bulk, are packed already.
	maxGrowth = 10
	// maxPadding bounds the zeros after a tar's end, with which tar fills its last record.
	maxPadding = 4 << 20
	blockBytes = 512
)

var (
	errEmpty    = errors.New("it is empty, as after a backup command that was refused")
	errCutShort = errors.New("it is cut short")
	errNotTar   = errors.New("it is not a tar")
)

const powerShellAdvice = `take the backup again within cmd /c "…"`

// lookalikes are what people have in place of a tar, by how such a file begins.
var lookalikes = map[string]string{
	"\xff\xfe":         "PowerShell's > has damaged it, by turning it into UTF-16; " + powerShellAdvice,
	"\xfe\xff":         "PowerShell has damaged it, by turning it into UTF-16; " + powerShellAdvice,
	"\xef\xbb\xbf":     "PowerShell has damaged it, by turning it into text; " + powerShellAdvice,
	`{"file":"`:        "it is the output of backup --json; decode the base64 in it first",
	"PK\x03\x04":       "it is a zip file; unpack it first",
	"\xfd7zXZ":         "it is packed with xz; unpack it first",
	"\x28\xb5\x2f\xfd": "it is packed with zstd; unpack it first",
	"BZh9":             "it is packed with bzip2; unpack it first",
}

// An entry is a file or a folder in a tar. Its name is clean, has slashes, and leads nowhere outside.
type entry struct {
	name     string
	isFolder bool
	written  time.Time
}

// read gives take each entry of a tar, which may be gzipped. Only its result says whether the tar is whole.
func read(source io.Reader, take func(e entry, content io.Reader) error) error {
	packed := &counter{Reader: source}
	plain, err := unwrap(packed)
	if err == nil {
		err = readEntries(plain, packed, take)
	}
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errCutShort
	case corrupt, errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader):
		return fmt.Errorf("it is damaged (%w)", err)
	case errors.Is(err, tar.ErrHeader):
		return fmt.Errorf("it is damaged, as by a terminal or PowerShell's > (%w)", err)
	}
	return err
}

// unwrap takes off gzip, and refuses what does not begin as a tar does.
func unwrap(source io.Reader) (io.Reader, error) {
	plain := bufio.NewReader(source)
	start, err := plain.Peek(blockBytes)
	if bytes.HasPrefix(start, []byte("\x1f\x8b")) {
		var unzipped io.Reader
		unzipped, err = gzip.NewReader(plain)
		if err != nil {
			return nil, err
		}
		plain = bufio.NewReader(unzipped)
		start, err = plain.Peek(blockBytes)
	}
	const magicAt = 257
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(start) == 0:
		return nil, errEmpty
	case bytes.HasPrefix(start[min(magicAt, len(start)):], []byte("ustar")):
		return plain, nil
	}
	for magic, cause := range lookalikes {
		if bytes.HasPrefix(start, []byte(magic)) {
			return nil, errors.New(cause)
		}
	}
	return nil, fmt.Errorf("%w: it begins with %.40q", errNotTar, start)
}

func readEntries(plain io.Reader, packed *counter, take func(entry, io.Reader) error) error {
	position := &counter{Reader: plain}
	archive := tar.NewReader(position)
	var unpacked int64
	for range maxEntries + 1 {
		entryEnd := (position.bytes + blockBytes - 1) / blockBytes * blockBytes
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return checkEnd(plain, position.bytes-entryEnd)
		}
		if err != nil {
			return err
		}
		if header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		e, err := entryOf(header)
		if err == nil {
			err = take(e, archive)
		}
		if err == nil {
			_, err = io.Copy(io.Discard, archive)
		}
		if err != nil {
			return err
		}
		unpacked += max(header.Size, 0)
		if unpacked > maxFileBytes+maxGrowth*packed.bytes {
			return fmt.Errorf("it unpacks to more than %d times its size, which no backup does", maxGrowth)
		}
	}
	return fmt.Errorf("it has more than %d files, which no backup does", maxEntries)
}

// checkEnd insists on the two blank blocks that end a tar. Package tar does not, and neither does the program, so both
// take a tar that is cut between two files for whole.
func checkEnd(rest io.Reader, endBytes int64) error {
	if endBytes < 2*blockBytes {
		return errCutShort
	}
	padding, err := io.ReadAll(io.LimitReader(rest, maxPadding+1)) // at its end, gzip checks its sum
	if err == nil && (len(padding) > maxPadding || len(bytes.Trim(padding, "\x00")) > 0) {
		return errors.New("something follows its end, as when a backup is added to another with >>")
	}
	return err
}

func entryOf(header *tar.Header) (entry, error) {
	e := entry{path.Clean(header.Name), header.Typeflag == tar.TypeDir, header.ModTime}
	var fault string
	switch {
	case !filepath.IsLocal(e.name) || strings.Contains(e.name, `\`):
		fault = "leads outside the data directory"
	case len(e.name) > maxNameBytes || strings.ContainsFunc(e.name, unicode.IsControl) || e.name == "." && !e.isFolder:
		fault = "is no name for a file"
	case header.Typeflag == tar.TypeSymlink || header.Typeflag == tar.TypeLink:
		fault = "is a link"
	case header.Typeflag != tar.TypeReg && !e.isFolder:
		fault = "is neither a plain file nor a folder"
	case header.Size > maxFileBytes:
		fault = fmt.Sprint("is larger than ", maxFileBytes>>20, " MiB")
	default:
		return e, nil
	}
	return entry{}, fmt.Errorf("it has %.80q, which %s", header.Name, fault)
}

type counter struct {
	io.Reader
	bytes int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}
