package protocol

import "sallyport/protocol/wire"

// A row that can grow begins with its length, so that a reader can skip what a later release has put at its end.

func appendRow(w wire.Writer, fields func(wire.Writer) wire.Writer) wire.Writer {
	start := len(w)
	w = fields(w.U16(0))
	w[:start].U16(uint16(len(w) - start - 2))
	return w
}

// appendRows appends a count, and then the rows.
func appendRows[Row any](w wire.Writer, rows []Row, fields func(*Row, wire.Writer) wire.Writer) wire.Writer {
	w = w.U8(uint8(len(rows)))
	for i := range rows {
		w = appendRow(w, func(w wire.Writer) wire.Writer { return fields(&rows[i], w) })
	}
	return w
}

func readRow(r *wire.Reader, fields func(*wire.Reader)) {
	row := wire.NewReader(r.Bytes(int(r.U16())))
	fields(&row)
	row.Rest()
	err := row.Done()
	r.Require(err == nil, err)
}

// readRows reads a count, and that many rows.
func readRows[Row any](r *wire.Reader, most int, fields func(*wire.Reader) Row) (rows []Row) {
	for range r.Count(most, errCount) {
		readRow(r, func(row *wire.Reader) { rows = append(rows, fields(row)) })
	}
	return rows
}

// packFlags puts the first flag in the lowest bit.
func packFlags(flags ...bool) (bits uint8) {
	for i, set := range flags {
		if set {
			bits |= 1 << i
		}
	}
	return bits
}

func unpackFlags(bits uint8, flags ...*bool) {
	for i, flag := range flags {
		*flag = bits&(1<<i) != 0
	}
}
