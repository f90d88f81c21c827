package vectorize

import "github.com/ptxc/ptxc/ir"

// merge replaces the accesses of r with one.
func (z *vectorizer) merge(r *run) {
	f, leader := z.f, z.accesses[r.first]
	place := r.last
	if f.Op(leader.v) == ir.OpLoad {
		place = r.first
	}
	at := z.accesses[place]
	b, size := f.Before(at.v), uint64(leader.size)*uint64(len(r.lanes))
	ptr := z.w.Offset(b, f.Arg(at.v, 0), r.start-at.offset)
	shape := shapeOf(int(8*leader.size), len(r.lanes))

	var buf [widestAccess]ir.Value
	members := buf[:len(r.lanes)]
	class := f.AliasClass(leader.v)
	for i, lane := range r.lanes {
		if lane != 0 {
			members[i], z.accesses[lane-1].v, z.accesses[lane-1].size = z.accesses[lane-1].v, ir.None, 0
		}
		if lane == 0 || f.AliasClass(members[i]) != class {
			class = ""
		}
	}
	var wide ir.Value
	if f.Op(leader.v) == ir.OpLoad {
		wide = b.Like(leader.v, shape.whole, ptr)
		shape.scatter(b, wide, members)
	} else {
		wide = b.Like(leader.v, ir.Void, ptr, shape.collect(b, members))
		for _, store := range members {
			f.Remove(store)
		}
	}
	f.SetAlign(wide, size)
	f.SetAliasClass(wide, class)
	z.accesses[place].v = wide
}

// A wideShape is how lanes travel together. Those below 32 bits are packed into words.
type wideShape struct {
	lane, word, whole ir.Type
	perWord           int
}

func shapeOf(laneBits, count int) wideShape {
	wordBits := max(laneBits, min(32, laneBits*count))
	s := wideShape{lane: ir.Int(laneBits), word: ir.Int(wordBits), whole: ir.Int(wordBits), perWord: wordBits / laneBits}
	if count > s.perWord {
		s.whole = ir.Vector(count/s.perWord, s.word)
	}
	return s
}

// scatter replaces each load with its lane of wide.
func (s wideShape) scatter(b ir.Builder, wide ir.Value, loads []ir.Value) {
	f := b.Body()
	var lanes [widestAccess]ir.Value
	word := wide
	for i, load := range loads {
		if i%s.perWord == 0 && s.whole.IsVector() {
			word = b.Extract(wide, i/s.perWord)
		}
		switch {
		case load == ir.None:
			continue
		case s.perWord == 1:
			lanes[i] = word
		case s.word == ir.I16:
			lanes[i] = b.Convert(ir.OpTrunc, b.BinaryConst(ir.OpLShr, word, int64(8*i)), s.lane)
		default:
			lanes[i] = b.Extract(b.Convert(ir.OpBitcast, word, ir.Vector(s.perWord, s.lane)), i%s.perWord)
		}
		lanes[i] = reinterpret(b, lanes[i], f.Type(load))
	}
	for i, load := range loads { // only now, as the builder stands ahead of one of them
		if load != ir.None {
			f.Replace(load, lanes[i])
		}
	}
}

// collect returns what the stores write, as one value.
func (s wideShape) collect(b ir.Builder, stores []ir.Value) ir.Value {
	f := b.Body()
	var lanes, words [widestAccess]ir.Value
	for i, store := range stores {
		lanes[i] = reinterpret(b, f.Arg(store, 1), s.lane)
	}
	count := len(stores) / s.perWord
	for i := range count {
		switch group := lanes[i*s.perWord:][:s.perWord]; {
		case s.perWord == 1:
			words[i] = group[0]
		case s.word == ir.I16:
			high := b.BinaryConst(ir.OpShl, b.Convert(ir.OpZExt, group[1], s.word), 8)
			words[i] = b.Binary(ir.OpOr, high, b.Convert(ir.OpZExt, group[0], s.word))
		default:
			words[i] = b.Convert(ir.OpBitcast, b.Build(ir.Vector(s.perWord, s.lane), group...), s.word)
		}
	}
	if count == 1 {
		return words[0]
	}
	return b.Build(s.whole, words[:count]...)
}

// isWordPair reports whether t is a vector of two 32-bit numbers, such as CUDA's float2. It is merged as an i64.
func isWordPair(t ir.Type) bool { return t.IsVector() && t.Len() == 2 && t.Elem().Bits() == 32 }

// reinterpret converts between an integer and any type of its size.
func reinterpret(b ir.Builder, x ir.Value, to ir.Type) ir.Value {
	from, words := b.Body().Type(x), ir.Vector(2, ir.I32)
	byLane := func(x ir.Value, t ir.Type) ir.Value {
		return b.Build(t, reinterpret(b, b.Extract(x, 0), t.Elem()), reinterpret(b, b.Extract(x, 1), t.Elem()))
	}
	switch {
	case isWordPair(to): // no other vector may be cast from or to an i64
		return byLane(b.Convert(ir.OpBitcast, x, words), to)
	case isWordPair(from):
		return b.Convert(ir.OpBitcast, byLane(x, words), to)
	case to.IsPointer():
		return b.Convert(ir.OpIntToPtr, x, to)
	case from.IsPointer():
		return b.Convert(ir.OpPtrToInt, x, to)
	}
	return b.Convert(ir.OpBitcast, x, to)
}
