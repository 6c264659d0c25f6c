// Package polled drives a WebSocket from the room's tick, with no goroutine waking for an Input. It needs Linux and
// TCP, bare or under the TLS of package secure; anything else gets the portable transport.
//
// A game server's CPU goes to wake-ups and packets, not to parsing. An Input has to wait for the tick in any case, so
// waking a reader for it is waste. Here the tick reads each socket once, without blocking, and writes all that it has
// for a client in one call.
//
// Five things make that work:
//
//   - Gorilla reads the frames, but it expects a Read that blocks, and an error from Read is final. So it runs in a
//     coroutine (iter.Pull), whose Read yields when the socket is empty. Switching to one does not involve the
//     scheduler. TLS needs none: its Read can be tried again.
//   - An Input or a Ping is one short frame, and is taken without the coroutine, whose memory has left the cache since
//     the last tick. Any other frame, and all that is malformed, goes to gorilla. A fuzz test holds the two ways
//     together.
//   - A Ping must be answered at once, or it would measure the tick. Clients pad it to 256 bytes, and the socket's
//     low-water mark is set to that. So one parked goroutine for each socket wakes for a Ping, a burst or a hang-up,
//     and sleeps through Inputs. An unpadded Ping is answered at the tick.
//   - The tick only peeks at the socket until it has written, which saves a packet; see receiver.
//   - The system calls are raw. They cannot block, and an ordinary one would wake the runtime's monitor thread to see
//     whether it does.
package polled
