// Package lazy has regular expressions that are compiled when they are first used. Most never are, and compiling all
// of them at the start would take 5% of a small server's memory.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// Regexp returns a function that returns the compiled expression.
func Regexp(expression string) func() *regexp.Regexp {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	if testing.Testing() { // so that any test finds an invalid expression
		compile()
	}
	return compile
}
