package passes

import "github.com/ptxc/ptxc/target/nvptx/internal/ptx"

// opposites gives the comparison of integers that holds exactly where another does not.
var opposites = [...]ptx.Word{
	ptx.Eq: ptx.Ne, ptx.Ne: ptx.Eq, ptx.Lt: ptx.Ge, ptx.Ge: ptx.Lt, ptx.Le: ptx.Gt, ptx.Gt: ptx.Le,
}

// invertComparisons takes the negation out of a backward branch: ptxas does not unroll a loop that ends with one.
//
//	setp.eq.b32 %p1, %r1, %r2;     setp.ne.b32 %p1, %r1, %r2;
//	@!%p1 bra $L__BB1;         =>  @%p1 bra $L__BB1;
func (r *Runner) invertComparisons(f *ptx.Func) {
	r.defUse.Reset(f)
	block := uint32(0)
	for i := range f.Instrs {
		branch := &f.Instrs[i]
		if branch.Opcode[0] == ptx.BeginBlock {
			block = f.Operands(branch)[0].ID
		}
		isNegatedBackEdge := branch.Flags&ptx.GuardNegated != 0 && f.Operands(branch)[0].ID <= block
		if !isNegatedBackEdge || r.defUse.Uses(branch.Guard) != 1 {
			continue
		}
		if test := &r.defUse.Def(branch.Guard).Opcode; test[0] == ptx.Setp && test[2].IsInteger() {
			test[1] = opposites[test[1]]
			branch.Flags &^= ptx.GuardNegated
		}
	}
}
