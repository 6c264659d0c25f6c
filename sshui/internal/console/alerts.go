package console

import (
	"fmt"
	"strings"
	"time"

	"sallyport/lobby"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/draw"
)

// alerts are what every screen says about the server, under the header.
type alerts struct {
	saveTrouble string
	drainUntil  time.Time
}

func (c *console) refreshAlerts() (changed bool) {
	before := c.alerts
	c.alerts = alerts{c.lobby.SaveTrouble(), c.lobby.Draining()}
	return c.alerts != before
}

func (c *console) alertLines() (lines []string) {
	const most = 3 // for one alert, which leaves the smallest window some of its screen
	add := func(text string, style draw.Style) {
		wrapped := draw.Paragraph(text, style, c.width-2*len(margin))
		for _, line := range wrapped[:min(len(wrapped), most)] {
			lines = append(lines, draw.Fit(margin+line, c.width))
		}
	}
	if trouble := c.alerts.saveTrouble; trouble != "" {
		add("! "+describe.Unsaved(trouble), draw.Bad)
	}
	if until := c.alerts.drainUntil; !until.IsZero() {
		what := "the server"
		if len(c.lobby.Nodes()) > 1 {
			what = "this node"
		}
		add("! Draining: "+what+" stops "+c.clock.deadline(until)+".", draw.Warn)
	}
	return lines
}

func (c *console) askDrain() {
	when := "Nobody is in a match, so it stops at once."
	if codes := describe.Awaited(c.lobby.Rooms(c.actor)); len(codes) > 0 {
		const listed = 4
		if len(codes) > listed {
			codes = append(codes[:listed], fmt.Sprint(len(codes)-listed, " more"))
		}
		when = fmt.Sprintf("Nothing new starts, and it waits up to %d minutes for the matches in %s.",
			lobby.DefaultDrainTime/time.Minute, strings.Join(codes, ", "))
	}
	question := "Stop the server? " + when
	if describe.HandsOver(c.lobby.Nodes()) {
		question = "Stop this node? Its rooms move to the others, with their players, and this console closes."
	}
	c.confirm("Drain", question+" This cannot be called off.", func() {
		_, err := c.lobby.Drain(c.actor, lobby.DefaultDrainTime)
		c.report(err, "The players have been told.")
	})
}
