package printer

import "github.com/ptxc/ptxc/target/nvptx/internal/ptx"

func (p *FuncPrinter) operand(o ptx.Operand) { p.out = p.appendOperand(p.out, &o) }

// Name returns what the latest function calls a register or a symbol, or "" for a register that it never mentions.
func (p *FuncPrinter) Name(o ptx.Operand) string {
	if o.Kind == ptx.Register && p.numbers[o.ID] == 0 {
		return ""
	}
	o.N, o.Marks = 0, 0
	return string(p.appendOperand(nil, &o))
}

func (p *FuncPrinter) appendOperand(out []byte, o *ptx.Operand) []byte {
	if o.Marks&ptx.OpensVector != 0 {
		out = append(out, '{')
	}
	if o.Marks&ptx.Bracketed != 0 {
		out = append(out, '[')
	}
	switch o.Kind {
	case ptx.Register:
		out = p.appendRegister(out, o.Reg(), o.Class)
	case ptx.Integer, ptx.Undefined:
		out = appendInt(out, o.N)
	case ptx.Float32Bits:
		out = appendHex(append(out, "0f"...), uint64(o.N), 8)
	case ptx.Float64Bits:
		out = appendHex(append(out, "0d"...), uint64(o.N), 16)
	case ptx.Text:
		out = append(out, p.f.Texts[o.ID]...)
	case ptx.GlobalSymbol:
		out = append(out, p.NameOf(o.ID)...)
	default:
		out = p.appendLocalName(append(out, p.LocalPrefix...), o)
	}
	if o.N != 0 && !o.IsImmediate() {
		out = appendInt(append(out, '+'), o.N)
	}
	if o.Marks&ptx.Bracketed != 0 {
		out = append(out, ']')
	}
	if o.Marks&ptx.ClosesVector != 0 {
		out = append(out, '}')
	}
	return out
}

func (p *FuncPrinter) appendRegister(out []byte, r ptx.Reg, c ptx.Class) []byte {
	if p.numbers[r] == 0 {
		p.counts[c]++
		p.numbers[r] = p.counts[c]
	}
	return appendInt(append(out, p.prefixes[c]...), int64(p.numbers[r]))
}

func (p *FuncPrinter) appendLocalName(out []byte, o *ptx.Operand) []byte {
	switch o.Kind {
	case ptx.Label:
		return appendInt(append(out, "$L__BB"...), int64(o.ID))
	case ptx.FrameSymbol:
		return appendAll(out, "__local_depot", p.frameSuffix)
	case ptx.ParamSymbol:
		return appendInt(appendAll(out, p.name, "_param_"), int64(o.ID))
	case ptx.ResultSymbol:
		return append(out, "func_retval0"...)
	case ptx.ArgumentSymbol:
		return appendInt(append(out, "param"...), int64(o.ID))
	}
	return append(out, "retval0"...)
}
