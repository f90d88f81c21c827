package gpu

import (
	"fmt"
	"slices"
	"sync"
)

// An opcode says what a command does.
type opcode uint8

const (
	opNothing opcode = iota // an empty launch, copy or fill, whose resources are still checked
	opLaunch
	opCopy
	opFill
)

// A command is a piece of work that has been checked.
type command struct {
	op    opcode
	needs []*resource

	kernel handle
	config Config
	args   []argument
	params []*byte // the data of each argument

	to, from span   // of one size
	pattern  uint32 // a fill repeats its low bytes
	period   int    // how many: 1, 2 or 4
}

var commands = sync.Pool{New: func() any { return new(command) }}

func newCommand() *command { return commands.Get().(*command) }

func (c *command) recycle() {
	clear(c.needs)
	clear(c.args)
	*c = command{needs: c.needs[:0], args: c.args[:0], params: c.params[:0]}
	commands.Put(c)
}

// pointAtArguments makes params agree with args.
func (c *command) pointAtArguments() {
	for i := range c.args {
		c.params = append(c.params, c.args[i].data())
	}
}

func (c *command) clone() *command {
	copied := *c
	copied.needs, copied.args, copied.params = slices.Clone(c.needs), slices.Clone(c.args), nil
	copied.pointAtArguments()
	return &copied
}

// doing says what c does, for an error.
func (c *command) doing() string {
	switch c.op {
	case opCopy:
		return fmt.Sprintf("copying %d bytes", c.to.size)
	case opFill:
		return fmt.Sprintf("filling %d bytes", c.to.size)
	}
	return fmt.Sprintf("launching %v blocks of %v threads", c.config.Grid.extents(), c.config.Block.extents())
}
