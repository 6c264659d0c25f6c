package watchdog

import (
	"runtime"
	"strings"
)

// maxStacks bounds the text of all goroutines' stacks, and maxHolders what is kept of it.
const maxStacks, maxHolders = 8 << 20, 8 << 10

// Holders returns the stacks of the goroutines that hold a Lock, so that an author can see where a game hangs.
func Holders() string {
	const frame = "watchdog.(*Lock).Hold("
	all := make([]byte, maxStacks)
	var holders strings.Builder
	for stack := range strings.SplitSeq(string(all[:runtime.Stack(all, true)]), "\n\n") {
		inner, _, found := strings.Cut(stack, frame)
		waits := strings.Count(inner, "\n") == 1 // only the heading is above Hold, which has called nothing
		if found && !waits {
			holders.WriteString(inner[:strings.LastIndexByte(inner, '\n')+1])
		}
	}
	return holders.String()[:min(holders.Len(), maxHolders)]
}
