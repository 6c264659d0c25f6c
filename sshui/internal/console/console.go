// Package console is what a visitor with a terminal sees: a stack of screens, with the lobby at the bottom.
package console

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"reflect"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match/view"
	"sallyport/sshui/internal/backend"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/games"
	"sallyport/sshui/internal/sshd"
)

// How often the lobby is read. A poll that finds nothing new draws nothing.
const (
	// livePoll is in a room. A running player crosses about one cell of the map in it; see BenchmarkConsole for the cost.
	livePoll = 200 * time.Millisecond
	// calmPoll is elsewhere, where nothing changes more than once a second.
	calmPoll = 500 * time.Millisecond
)

// newsTime is how long good news shows: enough to read it, and gone before somebody else makes it untrue.
const newsTime = 5 * time.Second

// A screen is one layer of the console. Only the top one takes keys.
type screen interface {
	title() string
	// actions returns the keys that work now.
	actions() []action
	// refresh reads the lobby, and reports whether the screen has changed.
	refresh() bool
	// view returns a block of exactly this size.
	view(width, height int) []string
}

// A holder is a screen with something to let go of. close is called once, however the screen or the session ends.
type holder interface{ close() }

// console is the Bubble Tea model.
type console struct {
	session     *sshd.Session
	backend     backend.Server
	lobby       *lobby.Lobby
	actor       lobby.Actor
	fingerprint string // empty for a guest
	painter     *draw.Painter
	painted     bytes.Buffer // and not yet sent
	out         io.Writer
	clock       clock
	previews    map[*arenas.Arena]*lobby.Sketch

	stack         []screen
	alerts        alerts
	notice        string        // how the last key went, until the next one
	noticeLeft    time.Duration // after which the notice goes by itself; 0 if it stays
	width, height int
	hidden        bool // codes and links are, for someone who streams
	quitting      bool
	game          *games.Request // for which the program quits, to run again afterwards
}

// Run shows the console on the session's terminal until the visitor quits or the session ends.
func Run(session *sshd.Session, actor lobby.Actor, server backend.Server) error {
	c := &console{session: session, backend: server, lobby: server.Lobby, actor: actor, fingerprint: session.Fingerprint}
	c.clock = clock{now: time.Now, zone: session.Terminal.Zone}
	c.takeTerminal()
	defer c.restore()
	for {
		// Bubble Tea's renderer reads every cell of the window for every frame, which is too dear for a moving map.
		if err := session.Terminal.Run(c, tea.WithoutRenderer()); err != nil || c.game == nil {
			return err
		}
		err := c.runGame()
		if session.Context().Err() != nil {
			return cmp.Or(err, context.Cause(session.Context())) // the game's says how to get back
		}
		c.failed(err)
	}
}

func (c *console) takeTerminal() {
	size := c.session.Terminal.Size()
	c.width, c.height = size.Width, size.Height
	c.out = c.session.Stdout
	c.painter = draw.NewPainter(&colorprofile.Writer{Forward: &c.painted, Profile: c.session.Terminal.Profile})
}

// restore lets go of every screen and of the terminal. Screens embed the console, so the name close would make each a
// holder.
func (c *console) restore() {
	for len(c.stack) > 0 {
		c.pop()
	}
	c.releaseTerminal()
}

func (c *console) releaseTerminal() {
	c.painter.Close()
	c.flush()
}

// A pollMsg is the time since the last.
type pollMsg time.Duration

func (c *console) poll() tea.Cmd {
	interval := calmPoll
	if len(c.stack) > 1 {
		interval = livePoll
	}
	return tea.Tick(interval, func(time.Time) tea.Msg { return pollMsg(interval) })
}

func (c *console) Init() tea.Cmd {
	c.clock.advance()
	c.previews = map[*arenas.Arena]*lobby.Sketch{}
	switch {
	case len(c.stack) > 0: // back from a game
		c.refresh()
	case c.actor.Operator:
		c.push(newServerScreen(c))
	default:
		c.push(&lobbyScreen{console: c})
	}
	c.refreshAlerts()
	c.show()
	return c.poll()
}

func (c *console) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case pollMsg:
		next := c.poll()
		c.lobby.BetweenTicks(func() {
			if expired := c.ageNotice(time.Duration(msg)); c.refresh() || expired {
				c.painter.Paint(c.draw())
			}
		})
		c.flush()
		return c, next
	case tea.WindowSizeMsg:
		c.width, c.height = msg.Width, msg.Height
		c.painter.Forget()
	case tea.KeyPressMsg:
		if c.game != nil { // typed while the program quits
			return c, nil
		}
		c.press(msg)
		if c.quitting || c.game != nil {
			return c, tea.Quit
		}
		c.refresh()
	case tea.PasteMsg:
		if field := c.field(); field != nil && !c.tooSmall() {
			field.Paste(msg.Content)
			c.refresh()
		}
	default:
		return c, nil
	}
	c.show()
	return c, nil
}

func (c *console) show() {
	c.lobby.BetweenTicks(func() { c.painter.Paint(c.draw()) })
	c.flush()
}

// flush sends what has been painted. It is apart from painting, since a client that stalls must hold up no other.
func (c *console) flush() {
	_, _ = c.painted.WriteTo(c.out) // a failure ends the session anyway
}

// View is empty, since the painter draws.
func (*console) View() tea.View { return tea.View{} }

func (c *console) top() screen { return c.stack[len(c.stack)-1] }

func (c *console) push(s screen) {
	c.stack = append(c.stack, s)
	s.refresh()
}

func (c *console) pop() {
	if h, ok := c.top().(holder); ok {
		h.close()
	}
	c.stack = c.stack[:len(c.stack)-1]
}

// leave closes s and the screens above it.
func (c *console) leave(s screen) {
	for slices.Contains(c.stack, s) {
		c.pop()
	}
}

// page returns the topmost screen that is no dialog. It fills the window, behind the dialog if there is one.
func (c *console) page() screen {
	for _, s := range slices.Backward(c.stack) {
		if _, floats := s.(*dialog); !floats {
			return s
		}
	}
	return nil
}

// refresh brings every screen up to date, and reports whether what is shown has changed.
func (c *console) refresh() (changed bool) {
	top, page := c.top(), c.page()
	changed = c.refreshAlerts()
	changed = c.clock.advance() || changed
	for _, s := range slices.Clone(c.stack) {
		// One that leaves takes those above it along.
		if slices.Contains(c.stack, s) && s.refresh() && (s == top || s == page) {
			changed = true
		}
	}
	if c.page() != page {
		c.page().refresh()
	}
	return changed || c.top() != top
}

// same reports whether two statuses say the same. An idle room still publishes a new one every second.
func same(a, b *view.Room) bool { return a == b || reflect.DeepEqual(a, b) }

func (c *console) tell(news string) { c.notice, c.noticeLeft = draw.Good("✓ ")+news, newsTime }

func (c *console) warn(problem string) { c.notice, c.noticeLeft = draw.Bad("! ")+problem, 0 }

// ageNotice reports whether the notice has just gone.
func (c *console) ageNotice(by time.Duration) bool {
	if c.noticeLeft == 0 {
		return false
	}
	c.noticeLeft = max(c.noticeLeft-by, 0)
	if c.noticeLeft == 0 {
		c.notice = ""
	}
	return c.notice == ""
}

// failed shows err, if there is one.
func (c *console) failed(err error) bool {
	if err != nil {
		c.warn(describe.Error(err))
	}
	return err != nil
}

// report shows how something went, and returns whether it went well.
func (c *console) report(err error, news string) bool {
	if !c.failed(err) {
		c.tell(news)
	}
	return err == nil
}
