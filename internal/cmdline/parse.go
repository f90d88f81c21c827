// Package cmdline turns a command line, spelled as llc spells it, into a compilation. The commands and the test
// harness share it.
package cmdline

import (
	"fmt"
	"strings"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/diag"
)

// A Command is a parsed command line.
type Command struct {
	Options   ptxc.Options
	Operands  []string // the words that are not flags
	Links     []string
	Libdevice bool

	Output                     string
	Discard                    bool // compile, but write nothing
	PrintLayout, Help, Version bool
}

// A Flag is one row of a table of flags.
type Flag struct {
	Name  string
	Value string // how the help shows the value; empty for a switch, whose Set gets "true" if none is given
	Help  string // empty for a flag that the help leaves out
	Set   func(c *Command, value string) error
}

// A Group is a table of flags, with its heading in the help.
type Group struct {
	Heading string
	Flags   []Flag
}

// Parse reads a command line. Flags start with one dash or two, take their value after "=" or as the next word, and
// may follow operands. "--" ends them. Errors match [ptxc.ErrOptions].
func Parse(args []string, groups ...Group) (*Command, error) {
	c := new(Command)
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			c.Operands = append(c.Operands, args[i+1:]...)
			break
		}
		if len(arg) < 2 || arg[0] != '-' {
			c.Operands = append(c.Operands, arg)
			continue
		}
		name, value, hasValue := split(arg)
		flag := find(groups, name)
		switch {
		case flag == nil:
			return nil, unknownFlag(groups, name)
		case hasValue:
		case flag.Value == "":
			value = "true"
		case i+1 < len(args):
			i++
			value = args[i]
		default:
			return nil, UsageError("-%s needs a value", name)
		}
		if err := flag.Set(c, value); err != nil {
			return nil, UsageError("-%s cannot be %q: %v", name, value, err)
		}
	}
	return c, nil
}

// split takes a flag apart. -O and -j may have their value joined on.
func split(arg string) (name, value string, hasValue bool) {
	arg = strings.TrimPrefix(arg[1:], "-")
	if len(arg) > 1 && arg[1] != '=' && (arg[0] == 'O' || arg[0] == 'j' && '0' <= arg[1] && arg[1] <= '9') {
		return arg[:1], arg[1:], true
	}
	return strings.Cut(arg, "=")
}

func find(groups []Group, name string) *Flag {
	for _, group := range groups {
		for i := range group.Flags {
			if group.Flags[i].Name == name {
				return &group.Flags[i]
			}
		}
	}
	return nil
}

func unknownFlag(groups []Group, name string) error {
	var names []string
	for _, group := range groups {
		for _, flag := range group.Flags {
			if len(flag.Name) > 1 { // any letter is a near miss of any other
				names = append(names, flag.Name)
			}
		}
	}
	if meant := diag.Closest(name, names); meant != "" {
		return UsageError("unknown flag -%s\nhint: did you mean -%s?", name, meant)
	}
	return UsageError("unknown flag -%s\nhint: -h lists the flags", name)
}

// Help lists the flags.
func Help(groups ...Group) string {
	const column = 28
	var text strings.Builder
	for _, group := range groups {
		if group.Heading != "" {
			fmt.Fprintf(&text, "\n%s:\n", group.Heading)
		}
		for _, flag := range group.Flags {
			if flag.Help != "" {
				help := strings.ReplaceAll(flag.Help, "\n", "\n"+strings.Repeat(" ", column))
				fmt.Fprintf(&text, "  %-*s %s\n", column-3, "-"+flag.Name+flag.Value, help)
			}
		}
	}
	return text.String()
}
