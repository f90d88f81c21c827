package gpu

import (
	"errors"
	"fmt"
	"math"
)

// A Dim is an extent in up to three dimensions. A Y or Z of 0 stands for 1.
type Dim struct{ X, Y, Z int }

func (d Dim) extents() [3]int { return [3]int{d.X, max(d.Y, 1), max(d.Z, 1)} }

func (d Dim) valid(leastX int) bool {
	return d.X >= leastX && min(d.Y, d.Z) >= 0 && max(d.X, d.Y, d.Z) <= math.MaxInt32
}

func (d Dim) divides(whole Dim) bool {
	a, b := whole.extents(), d.extents()
	return a[0]%b[0] == 0 && a[1]%b[1] == 0 && a[2]%b[2] == 0
}

// Config is the shape of a launch. One whose grid has an X of 0 does nothing.
type Config struct {
	Grid   Dim // blocks in the grid; in OpenCL's words, work-groups. Y and Z are at most 65,535.
	Block  Dim // threads in a block; work-items in a work-group
	Shared int // bytes of dynamic shared memory for each block under CUDA; OpenCL takes [Local] arguments instead

	// Cluster, unless it is zero, is the blocks in a cluster, which divides the grid. It needs CUDA and sm_90.
	Cluster Dim
	// Cooperative has all blocks run at once, so that they can wait for each other, or else the launch fails.
	// It needs CUDA. [Kernel.BestConfig] gives the largest such grid.
	Cooperative bool
}

// Linear returns a one-dimensional launch of at least the given number of threads, in blocks of blockSize.
func Linear(threads, blockSize int) Config {
	blocks := threads
	if threads > 0 {
		blocks = (threads-1)/max(blockSize, 1) + 1
	}
	return Config{Grid: Dim{X: blocks}, Block: Dim{X: blockSize}}
}

// maxGridYZ is the hardware's limit. CUDA refuses a larger grid, but OpenCL runs it in parts, in each of which the
// blocks are numbered from zero again.
const maxGridYZ = 65535

func (c *Config) check(r Runtime) error {
	clustered := c.Cluster != Dim{}
	switch {
	case !c.Grid.valid(0):
		return fmt.Errorf("the grid cannot be %v", c.Grid)
	case max(c.Grid.Y, c.Grid.Z) > maxGridYZ:
		return fmt.Errorf("the grid cannot be %v: a GPU has at most %d blocks in Y and in Z", c.Grid, maxGridYZ)
	case !c.Block.valid(1):
		return fmt.Errorf("the block cannot be %v", c.Block)
	case c.Shared < 0 || c.Shared > math.MaxInt32:
		return fmt.Errorf("there cannot be %d bytes of shared memory", c.Shared)
	case clustered && !(c.Cluster.valid(1) && c.Cluster.divides(c.Grid)):
		return fmt.Errorf("the cluster %v does not divide the grid %v", c.Cluster, c.Grid)
	case r == CUDA:
	case c.Shared > 0:
		return fmt.Errorf("dynamic shared memory needs CUDA; OpenCL takes local memory as an argument: %w",
			errors.ErrUnsupported)
	case clustered:
		return needsCUDA("a cluster")
	case c.Cooperative:
		return needsCUDA("a cooperative launch")
	}
	return nil
}
