package protocol

// Loading tells a replay's viewer how near the next Welcome is, while the replay is opened or a seek runs.
type Loading struct {
	Percent uint8
}

// Append appends the message to dst.
func (m *Loading) Append(dst []byte) []byte { return write(dst, TypeLoading).U8(m.Percent) }

// Decode reads msg into m.
func (m *Loading) Decode(msg []byte) error {
	r := read(msg, TypeLoading)
	*m = Loading{Percent: r.U8()}
	return r.Done()
}
