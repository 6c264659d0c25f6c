package cluster

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/nats-io/nats.go"
)

const (
	newsSubject, requestSubject = "sallyport.news.", "sallyport.request."
	// newsEvery is as often as a console's map is drawn.
	newsEvery = 100 * time.Millisecond
	// requestWait lets the other node have two exchanges of its own fail, and say so.
	requestWait = 2*answerWait + time.Second
	// maxRequests is how many are run at once. More wait in the subscription, and past its bounds get no answer.
	maxRequests = 32
	// deadlineHeader is the uptime of a request's node at which its sender gives up. Should that node or NATS freeze, a
	// request arrives long after it was said to have failed.
	deadlineHeader = "Sallyport-Deadline"
)

var errNoNode = errors.New("the room's machine does not answer")

// listen takes the other nodes' news and requests, and tells them this node's news. None of it is stored: what is lost
// is said again or is only missing from a feed.
func (n *Node) listen(ctx context.Context) error {
	var publishing sync.Mutex
	broadcaster := n.member.Broadcaster()
	publishNews := func() {
		publishing.Lock()
		defer publishing.Unlock()
		for _, message := range broadcaster.News() {
			_ = n.conn.Publish(newsSubject+n.id, s2.Encode(nil, message)) // a view repeats its keys for each person
		}
	}
	n.every(ctx, newsEvery, publishNews)
	_, errNews := n.conn.Subscribe(newsSubject+"*", func(m *nats.Msg) {
		if message, err := s2.Decode(nil, m.Data); err == nil {
			n.member.Hear(strings.TrimPrefix(m.Subject, newsSubject), message)
		}
	})
	places := make(chan struct{}, maxRequests)
	_, errRequests := n.conn.Subscribe(requestSubject+n.id, func(m *nats.Msg) {
		places <- struct{}{}
		if deadline, _ := time.ParseDuration(m.Header.Get(deadlineHeader)); time.Since(n.started) > deadline {
			<-places
			return
		}
		go func() {
			answer := n.member.Serve(m.Data)
			publishNews() // so that all nodes know as soon as the node that asked
			_ = m.Respond(answer)
			<-places
		}()
	})
	return errors.Join(errNews, errRequests)
}

// Ask implements lobby.Directory.
func (n *Node) Ask(node string, request []byte) ([]byte, error) {
	if !n.connected.Load() {
		return nil, errNoNATS
	}
	uptime, known := n.nodes.uptimeOf(node)
	if !known {
		return nil, errNoNode
	}
	header := nats.Header{deadlineHeader: {(uptime + requestWait).String()}}
	answer, err := n.conn.RequestMsg(&nats.Msg{Subject: requestSubject + node, Header: header, Data: request}, requestWait)
	if err != nil {
		return nil, errNoNode
	}
	return answer.Data, nil
}
