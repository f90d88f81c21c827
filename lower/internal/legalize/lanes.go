package legalize

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/ir"
)

// This file expands the intrinsics that move lanes about or combine them.

// generate returns the vector of type t whose lanes lane gives.
func (b *builder) generate(t ir.Type, lane func(i int) ir.Value) ir.Value {
	lanes := make([]ir.Value, t.Len())
	for i := range lanes {
		lanes[i] = lane(i)
	}
	return b.build(t, lanes...)
}

// lane returns lane i of the vector x.
func (b *builder) lane(x ir.Value, i int) ir.Value {
	if analysis.HasMembers(b.f.Op(x)) {
		return b.f.Member(x, i)
	}
	return b.Extract(x, i)
}

func (b *builder) length(x ir.Value) int { return b.f.Type(x).Len() }

// slice returns n lanes of x, from start on.
func (b *builder) slice(x ir.Value, start, n int) ir.Value {
	return b.generate(ir.Vector(n, b.f.Type(x).Elem()), func(i int) ir.Value { return b.lane(x, start+i) })
}

func (c *intrinsics) steps() ir.Value {
	c.require(c.result.IsVector())
	return c.indices(c.result)
}

// indices returns the vector 0, 1, 2 ... of type t.
func (b *builder) indices(t ir.Type) ir.Value {
	return b.generate(t, func(i int) ir.Value { return b.f.Const(t.Elem(), uint64(i)) })
}

// firstLanes returns the mask of type t in which the first count lanes are set.
func (b *builder) firstLanes(t ir.Type, count ir.Value) ir.Value {
	count = b.zext(count, nativeInt(b.width(count)))
	n, known := b.f.Uint(count)
	return b.generate(t, func(i int) ir.Value {
		if known {
			return b.f.Bool(n > uint64(i))
		}
		return b.test(ir.UGT, count, i)
	})
}

func (c *intrinsics) activeLanes() ir.Value {
	base, end := c.args[0], c.args[1]
	c.require(c.result.Elem() == ir.I1 && c.f.Type(base) == c.f.Type(end))
	return c.firstLanes(c.result, c.Binary(ir.OpUSubSat, end, base))
}

func (c *intrinsics) reverse() ir.Value {
	return c.generate(c.result, func(i int) ir.Value { return c.lane(c.args[0], c.result.Len()-1-i) })
}

// splice counts a negative offset from the end of the first vector.
func (c *intrinsics) splice() ir.Value {
	if start := c.constant(2); start >= 0 {
		return c.window(start)
	}
	return c.window(c.result.Len() + c.constant(2))
}

func (c *intrinsics) spliceRight() ir.Value { return c.window(c.result.Len() - c.constant(2)) }

// window returns the lanes from start on of the first two arguments together.
func (c *intrinsics) window(start int) ir.Value {
	n := c.result.Len()
	c.require(0 <= start && start <= n)
	return c.generate(c.result, func(i int) ir.Value { return c.lane(c.args[(start+i)/n], (start+i)%n) })
}

func (c *intrinsics) extractVector() ir.Value {
	start := c.constant(1)
	c.require(0 <= start && start <= c.length(c.args[0])-c.result.Len())
	return c.slice(c.args[0], start, c.result.Len())
}

func (c *intrinsics) insertVector() ir.Value {
	whole, part, start := c.args[0], c.args[1], c.constant(2)
	c.require(0 <= start && start <= c.length(whole)-c.length(part))
	for i := range c.length(part) {
		whole = c.Insert(whole, c.lane(part, i), start+i)
	}
	return whole
}

func (c *intrinsics) interleave() ir.Value {
	ways := len(c.args)
	for _, arg := range c.args {
		c.require(c.length(arg)*ways == c.result.Len())
	}
	return c.generate(c.result, func(i int) ir.Value { return c.lane(c.args[i%ways], i/ways) })
}

func (c *intrinsics) deinterleave() ir.Value {
	x, ways := c.args[0], int(c.row.Name[len(c.row.Name)-1]-'0')
	part := ir.Vector(c.length(x)/ways, c.f.Type(x).Elem())
	c.require(c.result.Kind() == ir.StructKind && c.result.Len() == ways && c.length(x)%ways == 0)
	return c.generate(c.result, func(way int) ir.Value {
		c.require(c.result.Member(way) == part)
		return c.generate(part, func(i int) ir.Value { return c.lane(x, i*ways+way) })
	})
}

// combine applies the operation of the current row.
func (c *intrinsics) combine(x, y ir.Value) ir.Value {
	return c.Op(c.row.Op, c.f.Type(x), c.flags, x, y)
}

func (c *intrinsics) reduce() ir.Value {
	if len(c.args) == 1 {
		return c.reduceTree(c.args[0])
	}
	total, x := c.args[0], c.args[1]
	if c.flags.Has(ir.AllowReassoc) {
		return c.combine(total, c.reduceTree(x))
	}
	for i := range c.length(x) {
		total = c.combine(total, c.lane(x, i))
	}
	return total
}

// reduceTree combines the halves of x again and again, which keeps packed lanes packed until the last step.
func (c *intrinsics) reduceTree(x ir.Value) ir.Value {
	n := c.length(x)
	if n == 1 {
		return c.lane(x, 0)
	}
	half := int(floorPowerOfTwo(uint64(n - 1)))
	paired := c.combine(c.slice(x, 0, n-half), c.slice(x, half, n-half))
	return c.reduceTree(c.generate(ir.Vector(half, c.result), func(i int) ir.Value {
		if i < n-half {
			return c.lane(paired, i)
		}
		return c.lane(x, i)
	}))
}

func (c *intrinsics) reducePartly() ir.Value {
	total, x, n := c.args[0], c.args[1], c.result.Len()
	c.require(c.length(x)%n == 0)
	for start := 0; start < c.length(x); start += n {
		total = c.combine(total, c.slice(x, start, n))
	}
	return total
}

func (c *intrinsics) lastActive() ir.Value {
	x, mask, last := c.args[0], c.args[1], c.args[2]
	for i := range c.length(x) {
		last = c.choose(c.lane(mask, i), c.lane(x, i), last)
	}
	return last
}

func (c *intrinsics) countTrailingLanes() ir.Value {
	x := c.args[0]
	c.require(c.f.Type(x).IsVector())
	count := c.f.Const(c.result, uint64(c.length(x)))
	for i := c.length(x) - 1; i >= 0; i-- {
		count = c.choose(c.test(ir.NE, c.lane(x, i), 0), c.like(count, i), count)
	}
	return count
}

func (c *intrinsics) match() ir.Value {
	x, needles, found := c.args[0], c.args[1], c.f.Zero(c.result)
	for i := range c.length(needles) {
		found = c.or(found, c.Cmp(ir.EQ, x, c.splat(c.f.Type(x), c.lane(needles, i))))
		c.checkGrowth()
	}
	return c.and(found, c.args[2])
}

// Matrices are stored column by column.

func (c *intrinsics) transpose() ir.Value {
	rows, columns := c.constant(1), c.constant(2)
	c.require(isMatrix(c.result, rows, columns))
	return c.generate(c.result, func(i int) ir.Value { return c.lane(c.args[0], i%columns*rows+i/columns) })
}

func isMatrix(t ir.Type, rows, columns int) bool {
	return rows > 0 && t.Len()%rows == 0 && t.Len()/rows == columns && !t.Elem().IsPointer()
}

func (c *intrinsics) multiplyMatrices() ir.Value {
	x, y, rows, inner, columns := c.args[0], c.args[1], c.constant(2), c.constant(3), c.constant(4)
	c.require(isMatrix(c.f.Type(x), rows, inner) && isMatrix(c.f.Type(y), inner, columns))
	c.require(isMatrix(c.result, rows, columns))
	t, mul, add := c.result.Elem(), ir.OpMul, ir.OpAdd
	if t.IsFloat() {
		mul, add = ir.OpFMul, ir.OpFAdd
	}
	return c.generate(c.result, func(i int) ir.Value {
		term := func(k int) ir.Value {
			return c.Op(mul, t, c.flags, c.lane(x, k*rows+i%rows), c.lane(y, i/rows*inner+k))
		}
		sum := term(0)
		for k := 1; k < inner; k++ {
			sum = c.Op(add, t, c.flags, sum, term(k))
		}
		c.checkGrowth()
		return sum
	})
}
