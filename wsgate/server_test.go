package wsgate

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"go.uber.org/goleak"

	"sallyport/protocol"
)

func TestShutdownTellsEverybodyAndLeavesNothingRunning(t *testing.T) {
	before := goleak.IgnoreCurrent()
	g := startGate(t, setup{})
	mute, err := net.Dial("tcp", g.address)
	must(t, err)
	defer mute.Close()
	clients := []*client{g.expect(http.StatusSwitchingProtocols, "/"), g.join("/"), g.join("/watch/OPEN")}

	g.stopLobby()
	done := make(chan error)
	go func() { done <- g.Shutdown(t.Context()) }()
	for _, c := range clients {
		c.isRejected(protocol.ReasonStopping)
	}
	must(t, <-done)
	goleak.VerifyNone(t, before)

	late := httptest.NewRecorder()
	g.ServeHTTP(late, httptest.NewRequest(http.MethodGet, "/admission", nil))
	if late.Code != http.StatusServiceUnavailable {
		t.Errorf("a latecomer is told %d", late.Code)
	}
}

func TestShutdownCutsOffWhatIsLeftWhenItsTimeIsUp(t *testing.T) {
	g := startGate(t, setup{})
	c := g.join("/")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := g.Shutdown(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("Shutdown = %v", err)
	}
	for {
		if _, _, err := c.ws.ReadMessage(); err != nil {
			if network, ok := errors.AsType[net.Error](err); ok && network.Timeout() {
				t.Error("the connection is still open")
			}
			return
		}
	}
}
