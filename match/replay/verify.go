package replay

import (
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"sallyport/arenas/userfile"
	"sallyport/match"
)

// Verify plays the replay in a file again, and writes its result to out. It fails if that is not the recorded one.
func Verify(path string, modes []match.Mode, out io.Writer) error {
	content, err := userfile.ReadOnce(path, MaxBytes)
	if err != nil {
		return err
	}
	r, err := Open(content, modes)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s: ok: %s\n\nNAME\tSCORE\tDEATHS\n", path, r.summary())
	for _, p := range r.Players {
		if p.Bot {
			p.Name += " [bot]"
		}
		fmt.Fprintf(table, "%s\t%d\t%d\n", p.Name, p.Score, p.Deaths)
	}
	return table.Flush()
}

func (r *Replay) summary() string {
	outcome := "cut short"
	if r.Finished {
		outcome = "a draw"
		if r.Winner != "" {
			outcome = r.Winner + " won"
		}
	}
	return fmt.Sprintf("%s on %s, %s, %v: %s", r.Mode, r.Arena, r.Started.Format("2006-01-02 15:04 MST"),
		r.Length.Round(time.Second), outcome)
}
