package tunnel

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sallyport/lobby/server"
	"sallyport/protocol/lazy"
)

// options win over the user's own configuration, which otherwise applies.
var options = []string{
	"BatchMode=yes", "ExitOnForwardFailure=yes", "ConnectTimeout=10", "ServerAliveInterval=3", "ServerAliveCountMax=3",
	"LogLevel=ERROR",
	// The other machine is given no way into this one.
	"ForwardAgent=no", "ForwardX11=no", "PermitLocalCommand=no",
	// A shared connection would outlive this program.
	"ControlPath=none", "ControlPersist=no",
}

// sshFailed is the status with which ssh ends for a fault of its own. Any other status is that of the session.
const sshFailed = 255

// remote returns what the other machine is asked to listen on. A service takes port 80 to mean a web site. On a plain
// sshd, a link with http leads straight to the port, and a link with https to a proxy in front of it.
func (o Options) remote() string {
	public, _ := url.Parse(o.PublicURL) // checked already
	port := strconv.Itoa(o.RemotePort)
	switch {
	case o.RemotePort != 0:
	case public.Scheme == "https":
		port = "8080"
	default:
		port = cmp.Or(public.Port(), "80")
	}
	if public.Scheme == "http" && port == cmp.Or(public.Port(), "80") {
		return "*:" + port
	}
	return port
}

// runSSH runs ssh until it ends or ctx does, and passes on the links that it prints.
func (t *Tunnel) runSSH(ctx context.Context, printed chan<- string) error {
	program, err := exec.LookPath("ssh")
	if err != nil {
		return errors.New("there is no ssh program on this machine's PATH; install OpenSSH's client, " +
			"which Debian and Ubuntu call openssh-client")
	}
	// A service prints its link in a session. A plain sshd needs one too, or it leaves Nagle's algorithm on.
	args := []string{"-T", "-R", t.remote() + ":" + t.Listener.Addr().String()}
	if t.sessionless {
		args[0] = "-N"
	}
	for _, option := range options {
		args = append(args, "-o", option)
	}
	output, into, err := os.Pipe()
	if err != nil {
		return err
	}
	defer output.Close()
	process, stop, err := start(program, append(args, t.Target.arguments()...), into)
	into.Close()
	if err != nil {
		return fmt.Errorf("ssh cannot be started: %w", err)
	}
	defer context.AfterFunc(ctx, stop)()
	ended := make(chan error, 1)
	go func() {
		err := process.Wait()
		stop() // whatever ssh has started, which may hold the output open
		ended <- err
	}()
	last := t.read(output, printed)
	status, _ := errors.AsType[*exec.ExitError](<-ended)

	sessionEnded := status == nil || status.Exited() && status.ExitCode() != sshFailed
	if t.PublicURL != "" && !t.sessionless && (sessionEnded || slices.ContainsFunc(last, sessionRefused().MatchString)) {
		t.sessionless = true
		t.Log.Warn("the tunnel's account keeps no session open, so sshd holds players' keys back for up to 40 ms; " +
			"in sshd_config, give that account ForceCommand cat, and a shell to run it")
	}
	return t.explain(last)
}

var (
	sessionRefused = lazy.Regexp(`shell request failed|open failed: administratively prohibited`)
	escapeCode     = lazy.Regexp(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(\a|\x1b\\))`)
	// printedLink has no path, unlike the links to a service's own docs.
	printedLink = lazy.Regexp(`^[("'<]?(https?://[\w.-]+(?::\d+)?)/?[)"'>.,;]*$`)
)

// read passes on the links in ssh's output, and returns its last lines as plain text.
func (t *Tunnel) read(output io.Reader, printed chan<- string) (last []string) {
	const keptLines, lineBytes = 12, 4096
	for lines := bufio.NewReaderSize(output, lineBytes); ; {
		raw, _, err := lines.ReadLine() // a longer line comes in parts
		if err != nil {
			return last
		}
		words := strings.FieldsFunc(escapeCode().ReplaceAllString(string(raw), ""), func(r rune) bool {
			return unicode.IsSpace(r) || !unicode.IsGraphic(r)
		})
		if len(words) > 0 {
			last = append(last[max(len(last)-keptLines+1, 0):], strings.Join(words, " "))
		}
		for _, word := range words {
			found := printedLink().FindStringSubmatch(word)
			if found == nil || len(found[1]) > server.MaxURL || strings.HasSuffix(found[1], t.localPort()) {
				continue
			}
			select {
			case printed <- strings.TrimRight(found[1], "."):
			default: // a service that prints so many prints each request
			}
		}
	}
}

// localPort ends a link that a service has only read back from our own arguments.
func (t *Tunnel) localPort() string {
	address := t.Listener.Addr().String()
	return address[strings.LastIndex(address, ":"):]
}

// failures are matched against ssh's last lines. The first counts.
var failures = []struct{ signs, sentence string }{
	{
		"IDENTIFICATION HAS CHANGED|Host key for .* has changed",
		"HOST has another host key than ssh knows for it; run `COMMAND` to see what to do",
	},
	{
		"Host key verification failed",
		"ssh does not know the host key of HOST; run `COMMAND` once, check the key that it shows, and answer yes",
	},
	{
		"Permission denied|Too many authentication failures",
		"HOST refuses to let you in; see that `COMMAND` works without asking for a password, " +
			"with a key that HOST knows and that ssh-add has unlocked",
	},
	{
		"remote port forwarding failed",
		"HOST refuses to forward its port PORT, which is in use or not allowed; on a plain sshd, " +
			"name a free port above 1023 in --public-url or --share-port",
	},
	{
		"Could not request local forwarding",
		"your ssh configuration has a LocalForward or DynamicForward for HOST whose port is in use; " +
			"give that machine a second Host entry without it, and share through that",
	},
	{"Could not resolve hostname", "the name HOST cannot be found; check its spelling, and this machine's network"},
	{"Connection refused", "HOST refuses the connection; check that its SSH server is running, and on which port"},
	{"timed out|unreachable|No route to host|not responding", "HOST does not answer; check this machine's network"},
}

func (t *Tunnel) explain(last []string) error {
	fill := strings.NewReplacer(
		"HOST", t.Target.Host, "COMMAND", t.Target.command(), "PORT", strings.TrimPrefix(t.remote(), "*:"))
	for _, known := range failures {
		if slices.ContainsFunc(last, regexp.MustCompile(known.signs).MatchString) {
			return errors.New(fill.Replace(known.sentence))
		}
	}
	return fmt.Errorf("%s has ended the connection, with the words %.300q; run `%s` to see what it needs",
		t.Target.Host, strings.Join(last[max(len(last)-2, 0):], " "), t.Target.command())
}
