//go:build unix

package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sallyport/lobby"
	"sallyport/tools/spec"
	"sallyport/tools/terminal"
)

func TestTheExamplePostsResultsThatMentionNobody(t *testing.T) {
	t.Parallel()
	need(t, "jq", "curl")
	posts := make(chan []byte, 64)
	chat := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posts <- body
	}))
	defer chat.Close()
	s := newSite(t)
	host := terminal.NewOpenSSH(t, s.ssh)
	room := ask[lobby.Created](s.owner, "create --arena pit --frags 3 --bots 5")
	for _, name := range []string{"@everyone", "<!channel>", `$(id)"\`} {
		fight(t, room.Invite, name).visit(0)
	}
	script := exec.Command("sh", slices.Concat(
		[]string{filepath.Join(spec.Root(), "docs", "examples", "post-results.sh"), chat.URL, room.HostLink},
		host.Command().Args[1:])...)
	script.Stderr = t.Output()
	check(t, script.Start())
	defer func() {
		s.owner.must("close", room.Code) // which ends the tail
		check(t, script.Wait())
	}()

	var post struct{ Text, Content string }
	eventually(t, "a post with all three players and the replay", func() bool {
		if len(posts) > 0 {
			check(t, json.Unmarshal(<-posts, &post))
		}
		return strings.Contains(post.Text, `$(id)"\`) && strings.Contains(post.Text, s.url+"/replay/")
	})
	if strings.ContainsAny(post.Text, "@<") || !strings.Contains(post.Text, "everyone") || post.Content != post.Text {
		t.Errorf("it posted %+v", post)
	}
}
