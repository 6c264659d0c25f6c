package command

import (
	"errors"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/anmitsu/go-shlex"

	"sallyport/protocol"
	"sallyport/protocol/lazy"
)

// word matches what is quoted from one space to another, or else everything up to the next space.
var word = lazy.Regexp(`(?s)('[^']*'|"(?:\\.|[^"\\])*")(?:\s|$)|\S+`)

// split cuts a command line into arguments, with a shell's quoting. An argument tagged "rest" is different: it takes
// all the words that are left, except the command's own flags. It and the arguments before it stay as they were typed,
// because ssh joins its arguments after the user's shell has removed their quotes: `say CODE "don't"` arrives with a
// single quote. The value of a flag tagged "rest" likewise runs up to the next flag.
func split(line string, root *kong.Node) (args []string, err error) {
	var (
		command      = root
		before       = -1 // how many arguments are still to come before the rest; negative if there is no rest
		first, rest  []string
		isValue      bool // the word belongs to the flag before it
		flagsAreOver bool
	)
	words := word().FindAllString(line, -1)
	for i := range words {
		words[i] = strings.TrimSpace(words[i])
	}
	for i := 0; i < len(words); i++ {
		typed := words[i]
		flag := findFlag(command, typed)
		switch {
		case isValue:
			isValue = false
		case before >= 0 && typed == "--" && !flagsAreOver:
			flagsAreOver = true
			continue
		case before == 0 && (flag == nil || flagsAreOver):
			rest = append(rest, typed)
			continue
		case flag != nil && flag.Tag.Has("rest") && !flagsAreOver:
			// While an argument is missing, the value takes one word and leaves the next words to the argument.
			missing := before > 0 || before == 0 && len(rest) == 0 && command.Positional[len(first)].Required
			value, more := restOfFlag(command, words[i:], missing)
			args, i = append(args, "--"+flag.Name+"="+value), i+more
			continue
		case isFlag(typed) && !flagsAreOver:
			isValue = flag != nil && !flag.IsBool() && !strings.Contains(typed, "=")
		case command == root:
			if at := slices.IndexFunc(root.Children, func(n *kong.Node) bool { return n.Name == typed }); at >= 0 {
				command = root.Children[at]
				before = slices.IndexFunc(command.Positional, func(v *kong.Value) bool { return v.Tag.Has("rest") })
			}
		case before > 0:
			before--
			first = append(first, typed)
			continue
		}
		arg, err := unquote(typed)
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	if len(rest) > 0 {
		first = append(first, strings.Join(rest, " "))
	}
	if len(first) > 0 {
		args = append(append(args, "--"), first...)
	}
	return args, nil
}

// restOfFlag returns the value of the flag in words[0], and how many further words the value takes.
func restOfFlag(command *kong.Node, words []string, oneWord bool) (value string, more int) {
	var parts []string
	if _, joined, has := strings.Cut(words[0], "="); has {
		parts = append(parts, joined)
	}
	for _, typed := range words[1:] {
		whole := len(parts) == 1 && (oneWord || withoutQuotes(parts[0]) != parts[0])
		if whole || typed == "--" || findFlag(command, typed) != nil {
			break
		}
		parts, more = append(parts, typed), more+1
	}
	return withoutQuotes(strings.Join(parts, " ")), more
}

// withoutQuotes removes the quotes around an argument that split left as typed, if the whole argument is quoted.
func withoutQuotes(typed string) string {
	found := word().FindStringSubmatch(typed)
	if unquoted, err := unquote(typed); found != nil && found[1] == typed && err == nil {
		return unquoted
	}
	return typed
}

// byName calls do with a name as it was typed, since quotes may be part of a name. If nobody has the name, it tries
// again without the quotes.
func byName(typed string, do func(name string) error) error {
	err := do(typed)
	refusal, refused := errors.AsType[*protocol.Refusal](err)
	if name := withoutQuotes(typed); refused && refusal.Reason == protocol.ReasonSettings && name != typed {
		return do(name)
	}
	return err
}

// findFlag returns the flag of command that typed names, as in --name or --name=value, or nil.
func findFlag(command *kong.Node, typed string) *kong.Flag {
	name, _, _ := strings.Cut(typed, "=")
	for _, flag := range slices.Concat(command.AllFlags(false)...) {
		if name == "--"+flag.Name {
			return flag
		}
	}
	return nil
}

func unquote(typed string) (string, error) {
	parts, err := shlex.Split(typed, true)
	if err != nil {
		return "", errors.New("the command has an unclosed quote, or ends in a backslash")
	}
	return strings.Join(parts, " "), nil
}
