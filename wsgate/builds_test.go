package wsgate

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"sallyport/lobby"
)

// neighbours is a Directory that only lists nodes.
type neighbours struct {
	lobby.Directory
	nodes []lobby.Node
}

func (n neighbours) Nodes() []lobby.Node { return n.nodes }
func (neighbours) Secret() string        { return "sesame" }

// A build is a node with one module, below its own root.
type build struct {
	*httptest.Server
	root  string
	asked atomic.Int32
	sick  atomic.Bool // it breaks off in the middle of each answer
}

func newBuild(t *testing.T, version string) *build {
	b := &build{root: "/static/" + version + "/"}
	b.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.asked.Add(1)
		if b.sick.Load() {
			w.Header().Set("Content-Length", "1000")
		}
		switch r.URL.Path {
		case "/":
			fmt.Fprintf(w, `<script src="%smain.js">`, b.root)
		case b.root + "main.js":
			w.Header().Set("Cache-Control", "immutable")
			fmt.Fprint(w, version)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(b.Close)
	return b
}

func TestAnotherBuildsFilesComeFromItsNodes(t *testing.T) {
	older, twin, newer := newBuild(t, "aaaaaaaaaaaa"), newBuild(t, "aaaaaaaaaaaa"), newBuild(t, "bbbbbbbbbbbb")
	nodes := []lobby.Node{{ID: "here", Here: true}}
	for _, b := range []*build{older, twin, newer} {
		nodes = append(nodes, lobby.Node{ID: b.URL, URL: b.URL})
	}
	g := startGate(t, setup{}, func(c *lobby.Config) { c.Directory = neighbours{nodes: nodes} })
	want := func(path string, header http.Header, status int, caching, body string) {
		t.Helper()
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil)
		r.Header = header
		g.ServeHTTP(w, r)
		if w.Code != status || !strings.Contains(w.Header().Get("Cache-Control"), caching) ||
			!strings.Contains(w.Body.String(), body) {
			t.Errorf("%s: %d %v %.40q", path, w.Code, w.Header(), w.Body)
		}
	}
	missing := func(path string, header http.Header) {
		t.Helper()
		want(path, header, http.StatusNotFound, "no-store", "")
	}

	newer.sick.Store(true)
	missing(newer.root+"main.js", nil)
	newer.sick.Store(false)
	want(newer.root+"main.js", nil, http.StatusOK, "immutable", "bbbbbbbbbbbb")
	want(older.root+"main.js", nil, http.StatusOK, "immutable", "aaaaaaaaaaaa")
	missing(older.root+"icon.svg", nil) // which this build has

	t.Log("what troubles no other node")
	asked := func() int32 { return older.asked.Load() + twin.asked.Load() + newer.asked.Load() }
	before := asked()
	want(g.site.Root()+"main.js", nil, http.StatusOK, "immutable", "import")
	missing("/static/cccccccccccc/main.js", nil)
	missing(older.root+"main.js", headers("Authorization: "+nodeScheme+"sesame 192.0.2.7"))
	if asked() != before {
		t.Errorf("the others were asked %d times", asked()-before)
	}

	t.Log("nodes that fail")
	older.sick.Store(true)
	want(older.root+"main.js", nil, http.StatusOK, "immutable", "aaaaaaaaaaaa")
	twin.Close()
	missing(older.root+"main.js", nil)
}
