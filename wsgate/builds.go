package wsgate

import (
	"context"
	"io"
	"net/http"
	"net/netip"
	"sync"

	"sallyport/lobby"
	"sallyport/protocol/lazy"
)

// maxFileBytes bounds what is taken from another node. The whole game is smaller.
const maxFileBytes = 1 << 20

// versionRoot matches the start of a path by which a page names its build's files.
var versionRoot = lazy.Regexp(`/static/[0-9a-f]{12}/`)

// otherBuilds fetches the files of other builds from the nodes that run them. During an upgrade, a load balancer may
// take a page from one build and ask another for its files.
type otherBuilds struct {
	transport *http.Transport

	mu    sync.Mutex
	roots map[string]func() string // by a node's ID, which is new whenever it starts
}

func newOtherBuilds() *otherBuilds {
	return &otherBuilds{transport: &http.Transport{
		MaxConnsPerHost: connsPerPage, MaxIdleConnsPerHost: connsPerPage, IdleConnTimeout: passWait,
		DisableCompression: true,
	}}
}

// serveStatic answers with this build's file, or with the file of the node whose build the path names.
func (s *Server) serveStatic(w http.ResponseWriter, r *http.Request) {
	client, passed := s.client(r) // what another node asks for must not go round in a circle
	if root := versionRoot().FindString(r.URL.Path); root != "" && root != s.site.Root() && !passed {
		for node := range s.builds.nodesWith(root, s.lobby.Nodes(), s.nodeHeader(netip.IPv6Unspecified())) {
			if s.builds.pass(w, r, node, s.nodeHeader(client)) {
				return
			}
		}
	}
	s.site.ServeStatic(w, r)
}

// nodesWith gives the other nodes whose files are below a root, the quickest to say so first. Each is asked once, so a
// made-up version costs them nothing.
func (b *otherBuilds) nodesWith(root string, nodes []lobby.Node, via http.Header) <-chan lobby.Node {
	b.mu.Lock()
	defer b.mu.Unlock()
	found, living := make(chan lobby.Node, len(nodes)), map[string]func() string{}
	var asking sync.WaitGroup
	for _, node := range nodes {
		if node.Here {
			continue
		}
		rootOf := b.roots[node.ID]
		if rootOf == nil {
			rootOf = sync.OnceValue(func() string { return b.askRoot(node, via) })
		}
		living[node.ID] = rootOf
		asking.Go(func() {
			if rootOf() == root {
				found <- node
			}
		})
	}
	b.roots = living
	go func() {
		asking.Wait()
		close(found)
	}()
	return found
}

// askRoot reads the root from a node's page, which every release serves. A node that does not answer is asked again.
func (b *otherBuilds) askRoot(node lobby.Node, via http.Header) string {
	_, page, ok := b.fetch(context.Background(), node.URL+"/", via)
	if !ok {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.roots, node.ID)
	}
	return string(versionRoot().Find(page))
}

// pass answers r with a node's file, if it has it. A node serves a versioned path only from that very version.
func (b *otherBuilds) pass(w http.ResponseWriter, r *http.Request, node lobby.Node, via http.Header) bool {
	via["Accept-Encoding"] = r.Header["Accept-Encoding"]
	header, body, ok := b.fetch(r.Context(), node.URL+r.URL.EscapedPath(), via)
	if !ok {
		return false
	}
	for _, name := range []string{
		"Content-Type", "Content-Encoding", "Content-Security-Policy", "X-Content-Type-Options", "Referrer-Policy",
		"Cache-Control", "Vary", "Etag",
	} {
		w.Header()[name] = header[name]
	}
	_, _ = w.Write(body) // the client has gone
	return true
}

// fetch returns a file whole or not at all, since a browser keeps it for good.
func (b *otherBuilds) fetch(ctx context.Context, url string, header http.Header) (_ http.Header, _ []byte, ok bool) {
	ctx, cancel := context.WithTimeout(ctx, passWait)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, nil, false
	}
	request.Header = header
	response, err := b.transport.RoundTrip(request)
	if err != nil {
		return nil, nil, false
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxFileBytes+1))
	if err != nil || response.StatusCode != http.StatusOK || len(body) > maxFileBytes {
		return nil, nil, false
	}
	return response.Header, body, true
}
