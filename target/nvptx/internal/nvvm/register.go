package nvvm

import "strings"

const (
	sreg = "read.ptx.sreg."
	axis = "{x|y|z|w}"
)

var registerRows = []row{
	{sreg + "{tid|ntid|ctaid|nctaid}." + axis, "i32 =", "mov.u32 $d0, %#0.#1", computes, always},
	{sreg + "{laneid|warpid|nwarpid|smid|nsmid|gridid|total_smem_size|dynamic_smem_size}", "i32 =",
		"mov.u32 $d0, %#0", computes, always},
	{sreg + "lanemask.{eq|le|lt|ge|gt}", "i32 =", "mov.u32 $d0, %lanemask_#0", computes, always},
	{sreg + "envreg{|1|2}{0|1|2|3|4|5|6|7|8|9}", "i32 =", "mov.b32 $d0, %envreg#0#1", computes, always},
	{sreg + "envreg{30|31}", "i32 =", "mov.b32 $d0, %envreg#0", computes, always},
	{sreg + "{clock|pm0|pm1|pm2|pm3|globaltimer.lo=globaltimer_lo}", "i32 =", "mov.u32 $d0, %#0", hidden, always},
	{sreg + "{clock64|globaltimer}", "i64 =", "mov.u64 $d0, %#0", hidden, always},
	{sreg + "{clusterid|nclusterid|cluster.ctaid=cluster_ctaid|cluster.nctaid=cluster_nctaid}." + axis, "i32 =",
		"mov.u32 $d0, %#0.#1", computes, sm90},
	{sreg + "cluster.{ctarank|nctarank}", "i32 =", "mov.u32 $d0, %cluster_#0", computes, sm90},
	{sreg + "aggr_smem_size", "i32 =", "mov.u32 $d0, %aggr_smem_size", computes, Need{90, 81, nil}},
	{"is_explicit_cluster", "i1 =", "mov.pred $d0, %is_explicit_cluster", computes, sm90},
}

// Register splits the full name of an intrinsic that reads a special register, such as tid.y, into "tid" and 1.
// It returns "" if the register has no axes, or if the intrinsic reads none.
func Register(name string) (register string, axis int) {
	register, ok := strings.CutPrefix(name, Prefix+sreg)
	dot := len(register) - 2
	if !ok || dot < 0 || register[dot] != '.' {
		return "", 0
	}
	if axis = strings.IndexByte("xyzw", register[dot+1]); axis < 0 {
		return "", 0
	}
	return register[:dot], axis
}

// bound returns a number that the result of the named intrinsic is below on every GPU, or 0.
func bound(name string) uint64 {
	register, axis := Register(name)
	block := [...]uint64{1024, 1024, 64, 1}[axis]
	grid := [...]uint64{1<<31 - 1, 1<<16 - 1, 1<<16 - 1, 1}[axis]
	switch register {
	case "tid":
		return block
	case "ntid":
		return block + 1
	case "ctaid", "clusterid", "cluster.ctaid":
		return grid
	case "nctaid", "nclusterid", "cluster.nctaid":
		return grid + 1
	}
	if name == Prefix+sreg+"laneid" {
		return 32
	}
	return 0
}
