//go:build unix

package e2e

import (
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"sallyport/tools/spec"
)

// account returns the URL of a NATS server whose one account has limits, and whose one user has permissions.
func account(t *testing.T, limits, permissions string) string {
	t.Helper()
	config := fmt.Sprintf("accounts { A {\n%s\nusers: [{\nuser: u\npassword: sesame\n%s\n}]\n} }", limits, permissions)
	return "nats://u:sesame@127.0.0.1:" + newBroker(t, configured(t, config)...).port
}

func TestNATSThatCannotBeUsedIsExplained(t *testing.T) {
	t.Parallel()
	plain := newBroker(t)
	withoutJetStream := launch(t, exec.Command("nats-server", "-a", "127.0.0.1", "-p", "-1")).
		waitMatch(t, `(?s)client connections on (\S+).*Server is ready`)[1]
	web := httptest.NewServer(nil)
	defer web.Close()
	huge := filepath.Join(t.TempDir(), "huge")
	file, err := os.Create(huge)
	check(t, err)
	check(t, file.Truncate(8<<30))
	file.Close()
	limited := func(limits string) string { return account(t, "jetstream {"+limits+"}", "") }
	denied := func(what, subject string) string {
		return account(t, "jetstream: enabled", fmt.Sprintf("permissions { %s { deny: [%q] } }", what, subject))
	}
	const replayMB = "lower --replay-mb"

	var running sync.WaitGroup
	for args, want := range map[string]string{
		withoutJetStream:                       "with -js",
		account(t, "", ""):                     "account has no JetStream",
		limited("max_bytes_required: true"):    "max_bytes_required",
		limited("max_file: 10MB"):              replayMB,
		limited("max_streams: 2"):              "6 streams",
		limited("disk_max_stream_bytes: 10MB"): replayMB,
		newBroker(t, configured(t, "jetstream { max_file: 10MB }")...).url(): replayMB,
		plain.url() + " --nats-replicas 3":                                   "--nats-replicas",
		denied("publish", "$JS.API.>"):                                       `lacks a permission.*\$JS.API`,
		denied("publish", "$JS.API.CONSUMER.>"):                              `lacks a permission.*CONSUMER`,
		denied("publish", "$KV.sallyport_nodes.>"):                           `lacks a permission.*sallyport_nodes`,
		denied("subscribe", "_INBOX.>"):                                      `lacks a permission.*_INBOX`,

		net.JoinHostPort("127.0.0.1", "0"):                   "nothing listens",
		web.Listener.Addr().String():                         "does not greet as NATS",
		serve(t).ssh:                                         "does not greet as NATS",
		"tls://127.0.0.1:" + plain.port:                      "offers no TLS",
		strings.Replace(limited(""), "sesame", "sesame2", 1): "refuses the credentials",
		plain.url() + " --nats-creds " + huge:                "--nats-creds .* too large",
		plain.url() + " --nats-ca " + huge:                   "--nats-ca .* too large",
		plain.url() + " --nats-key x --nats-cert " + huge:    "--nats-cert .* too large",
		plain.url() + " --nats-cert x --nats-key " + huge:    "--nats-key .* too large",
		plain.url() + " --nats-creds " + filepath.Dir(huge):  "not a regular file",
	} {
		cmd := program(t, strings.Fields("--nats "+args)...)
		output := launch(t, cmd)
		running.Go(func() {
			said := output.await(`(?m)^sallyport: .*\n|Sallyport is running`)
			if said == nil || !regexp.MustCompile(want).MatchString(said[0]) || strings.Contains(said[0], "sesame") ||
				strings.Contains(said[0], "-js") != (args == withoutJetStream) {
				t.Errorf("%s: want %q, got %s", args, want, output)
			}
		})
	}
	running.Wait()
}

func TestNATSNeedsOnlyTheDocumentedPermissions(t *testing.T) {
	t.Parallel()
	doc, err := os.ReadFile(filepath.Join(spec.Root(), "docs", "cluster.md"))
	check(t, err)
	permissions := regexp.MustCompile(`(?ms)^permissions.*?^}`).Find(doc)
	if permissions == nil {
		t.Fatal("the doc lists no permissions")
	}
	f := newFleet(t, "--nats", account(t, "jetstream: enabled", string(permissions)))
	code := f.b.create().Code
	ann, _ := fight(t, f.a.invite(code), "ann"), fight(t, f.c.invite(code), "bo")
	f.a.operator.must("ban --server 192.0.2.7")
	f.c.operator.shows("bans --server", "192.0.2.7")
	f.c.owner.must("lock", code)
	ann.await(0, "a score", func(v visit) bool { return v.last().points+v.last().deaths > 0 })
	f.b.stop()
	homeOf(code, f.a, f.c).owner.must("close", code)
	f.c.owner.shows("history", code)
	f.c.verifiedHistory()
	for _, node := range []*site{f.a, f.b, f.c} {
		if strings.Contains(node.output.String(), "Violation") {
			t.Errorf("%s was denied something", node.url)
		}
	}
}
