package command

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// helpFlag ends the parse before kong can complain of missing arguments.
type helpFlag bool

// helpError carries a request for help out of the parser.
type helpError struct {
	command string
	json    bool
}

func (helpError) Error() string { return "help was asked for" }

func (helpFlag) BeforeReset(ctx *kong.Context) error {
	asked := helpError{json: slices.Contains(ctx.Args, "--json")}
	if node := ctx.Selected(); node != nil {
		asked.command = node.Name
	}
	return asked
}

type helpCmd struct {
	Command string `arg:"" optional:""`
}

// An entry explains a command or a flag.
type entry struct {
	Name  string  `json:"name"`
	Usage string  `json:"usage"`
	Help  string  `json:"help"`
	Group string  `json:"group,omitempty"`
	Flags []entry `json:"flags,omitempty"`
}

func (h helpCmd) Run(c *call) error {
	var commands []entry
	usageWidth := 0 // one for all groups
	for _, node := range c.root.Children {
		if node.Tag.Has("shows") && len(c.Runner.Games) == 0 {
			continue
		}
		e := commandEntry(node)
		commands, usageWidth = append(commands, e), max(usageWidth, len(e.Usage))
	}
	first := map[string]int{} // the table's commands come last, and belong among the others of their groups
	for i, e := range slices.Backward(commands) {
		first[e.Group] = i
	}
	slices.SortStableFunc(commands, func(a, b entry) int { return first[a.Group] - first[b.Group] })
	common := flagEntries(c.root)

	if h.Command == "" {
		return c.print(commands, func(w io.Writer) {
			fmt.Fprintf(w, "Sallyport hosts game rooms.\n\n")
			fmt.Fprintf(w, "  %s\topens the console (it needs a terminal)\n", c.SSH)
			fmt.Fprintf(w, "  %s COMMAND\truns one command\n", c.SSH)
			fmt.Fprintln(w, "\nCommands:")
			group := ""
			for _, e := range commands {
				if e.Group != group {
					group = e.Group
					fmt.Fprintf(w, "\n %s\n", group)
				}
				fmt.Fprintf(w, "  %-*s  %s\n", usageWidth, e.Usage, e.Help)
			}
			printFlags(w, common)
		})
	}
	i := slices.IndexFunc(c.root.Children, func(node *kong.Node) bool { return node.Name == h.Command })
	if i < 0 {
		return c.unknownCommand(h.Command)
	}
	command := commandEntry(c.root.Children[i])
	if c.root.Children[i].Tag.Has("shows") {
		common = slices.DeleteFunc(common, func(e entry) bool { return e.Name == "json" })
	}
	command.Flags = append(command.Flags, common...)
	return c.print(command, func(w io.Writer) {
		fmt.Fprintf(w, "Usage: %s %s\n\n%s\n", c.SSH, command.Usage, command.Help)
		printFlags(w, command.Flags)
	})
}

func commandEntry(node *kong.Node) entry {
	e := entry{Name: node.Name, Usage: node.Name, Help: node.Help, Group: node.Group.Title, Flags: flagEntries(node)}
	for _, arg := range node.Positional {
		if name := strings.ToUpper(arg.Name); arg.Required || arg.Tag.Has("usual") {
			e.Usage += " " + name
		} else {
			e.Usage += " [" + name + "]"
		}
	}
	if len(e.Flags) > 0 {
		e.Usage += " [FLAGS]"
	}
	return e
}

func flagEntries(node *kong.Node) (entries []entry) {
	for _, flag := range node.Flags {
		usage := strings.TrimSpace("--" + flag.Name + " " + flag.PlaceHolder)
		entries = append(entries, entry{Name: flag.Name, Usage: usage, Help: flag.Help})
	}
	return entries
}

func printFlags(w io.Writer, entries []entry) {
	fmt.Fprintln(w, "\nFlags:")
	for _, e := range entries {
		fmt.Fprintf(w, "  %s\t%s\n", e.Usage, e.Help)
	}
}
