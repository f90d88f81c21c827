package nvvm

import "strings"

const (
	bulk       = "cp.async.bulk."
	completes  = ".mbarrier::complete_tx::bytes"
	cacheHint  = "|.L2::cache_hint"
	multicasts = "|.multicast::cluster"
)

// Asynchronous copies. The bulk ones always have operands for a cache policy and the like, and flags that say
// whether to use them.
var copyRows = []row{
	{"cp.async.{commit.group=commit_group|wait.all=wait_all}", "=", "cp.async.#0", orders, sm80},
	{"cp.async.wait.group", "= i32:", "cp.async.wait_group", orders, sm80},
	{"cp.async.ca.shared.global.{4|8|16}", "= p3 &p1", "cp.async.ca.shared.global $m0, $m1, #0", accesses, sm80},
	{"cp.async.ca.shared.global.{4|8|16}.s", "= p3 &p1 i32", "cp.async.ca.shared.global $m0, $m1, #0, $2", accesses, sm80},
	{"cp.async.cg.shared.global.16", "= p3 &p1", "cp.async.cg.shared.global $m0, $m1, 16", accesses, sm80},
	{"cp.async.cg.shared.global.16.s", "= p3 &p1 i32", "cp.async.cg.shared.global $m0, $m1, 16, $2", accesses, sm80},
	{"cp.async.mbarrier.arrive{|.noinc}", "= p0", "cp.async.mbarrier.arrive#0.b64", synchronises, sm80},
	{"cp.async.mbarrier.arrive{|.noinc}.shared", "= p3", "cp.async.mbarrier.arrive#0.shared.b64", synchronises, sm80},

	{bulk + "commit.group", "=", bulk + "commit_group", orders, sm90v8},
	{bulk + "wait.group{|.read}", "= i32:", bulk + "wait_group#0", orders, sm90v8},
	{bulk + "prefetch.L2", "= &p1 i32 i64 i1:", bulk + "prefetch.L2.global?3(" + cacheHint + ") $m0, $r1?3(|, $r2)",
		exchanges, sm90v8},
	{bulk + "global.to.shared.cluster", "= p7 p3 &p1 i32 i16 i64 i1:*2",
		bulk + "shared::cluster.global" + completes + "?6(" + multicasts + ")?7(" + cacheHint +
			") $m0, $m2, $r3, $m1?6(|, $r4)?7(|, $r5)",
		synchronises, sm90v8},
	{bulk + "global.to.shared.cta", "= p3*2 &p1 i32 i64 i1:",
		bulk + "shared::cta.global" + completes + "?5(" + cacheHint +
			") $m0, $m2, $r3, $m1?5(|, $r4)", synchronises, Need{90, 86, nil}},
	{bulk + "shared.cta.to.cluster", "= p7 p3 &p3 i32",
		bulk + "shared::cluster.shared::cta" + completes + " $m0, $m2, $r3, $m1", synchronises, sm90v8},
	{bulk + "shared.cta.to.global", "= p1 &p3 i32 i64 i1:",
		bulk + "global.shared::cta.bulk_group?4(" + cacheHint + ") $m0, $m1, $r2?4(|, $r3)", synchronises, sm90v8},
	{bulk + "shared.cta.to.global.bytemask", "= p1 &p3 i32 i64 i1: i16",
		bulk + "global.shared::cta.bulk_group?4(" + cacheHint +
			").cp_mask $m0, $m1, $r2?4(|, $r3), $r5", synchronises, Need{100, 86, nil}},
}

const (
	tensor    = bulk + "tensor."
	anyRank   = "{1|2|3|4|5}d"
	imageRank = "{3|4|5}d"
	wideMode  = "{w|w.128=w::128}"
	reduction = "{add|min|max|inc|dec|and|or|xor}"

	toCluster = "d.shared::cluster.global."
	toBlock   = "d.shared::cta.global."
	toGlobal  = "d.global.shared::cta."
	prefetch  = bulk + "prefetch.tensor."
)

var (
	blockCopy  = Need{90, 86, nil}
	tensorCore = Need{100, 86, datacentre}
)

// Copies through a tensor map. The words are the direction, the number of coordinates, the mode, and for a copy to
// the cluster the values of its last operand, the size of the group of blocks.
var tensorCopyRows = []row{
	{tensor + "g2s.tile." + anyRank, "cluster #0 tile 0", tensor + "#0" + toCluster + "tile" + completes, synchronises,
		sm90v8},
	{tensor + "g2s.tile." + anyRank, "cluster #0 tile 1..2", tensor + "#0" + toCluster + "tile" + completes,
		synchronises, tensorCore},
	{tensor + "g2s.im2col." + imageRank, "cluster #0 im2col 0",
		tensor + "#0" + toCluster + "im2col" + completes, synchronises, sm90v8},
	{tensor + "g2s.im2col." + imageRank, "cluster #0 im2col 1..2",
		tensor + "#0" + toCluster + "im2col" + completes, synchronises, tensorCore},
	{tensor + "g2s.im2col." + wideMode + "." + imageRank, "cluster #1 wide 0..2",
		tensor + "#1" + toCluster + "im2col::#0" + completes, synchronises, tensorCore},
	{tensor + "g2s.tile.gather4.2d", "cluster 5 tile 0..2", tensor + "2" + toCluster + "tile::gather4" + completes,
		synchronises, tensorCore},

	{tensor + "g2s.cta.tile." + anyRank, "block #0 tile",
		tensor + "#0" + toBlock + "tile" + completes, synchronises, blockCopy},
	{tensor + "g2s.cta.im2col." + imageRank, "block #0 im2col",
		tensor + "#0" + toBlock + "im2col" + completes, synchronises, blockCopy},
	{tensor + "g2s.cta.im2col.w." + imageRank, "block #0 wide",
		tensor + "#0" + toBlock + "im2col::w" + completes, synchronises, Need{100, 86, nil}},
	{tensor + "g2s.cta.im2col.w.128." + imageRank, "block #0 wide",
		tensor + "#0" + toBlock + "im2col::w::128" + completes, synchronises, tensorCore},
	{tensor + "g2s.cta.tile.gather4.2d", "block 5 tile",
		tensor + "2" + toBlock + "tile::gather4" + completes, synchronises, Need{100, 86, nil}},

	{tensor + "s2g.tile." + anyRank, "global #0 tile", tensor + "#0" + toGlobal + "tile.bulk_group", synchronises, sm90v8},
	{tensor + "s2g.im2col." + imageRank, "global #0 tile",
		tensor + "#0" + toGlobal + "im2col_no_offs.bulk_group", synchronises, sm90v8},
	{tensor + "s2g.tile.scatter4.2d", "global 5 tile", tensor + "2" + toGlobal + "tile::scatter4.bulk_group",
		synchronises, tensorCore},
	{tensor + "reduce." + reduction + ".tile." + anyRank, "global #1 tile",
		"cp.reduce.async.bulk.tensor.#1" + toGlobal + "#0.tile.bulk_group", synchronises, sm90v8},
	{tensor + "reduce." + reduction + ".im2col." + imageRank, "global #1 tile",
		"cp.reduce.async.bulk.tensor.#1" + toGlobal + "#0.im2col_no_offs.bulk_group", synchronises, sm90v8},

	{tensor + "prefetch.tile." + anyRank, "cache #0 tile", prefetch + "#0d.L2.global.tile", exchanges, sm90v8},
	{tensor + "prefetch.im2col." + imageRank, "cache #0 im2col", prefetch + "#0d.L2.global.im2col", exchanges, sm90v8},
	{tensor + "prefetch.im2col." + wideMode + "." + imageRank, "cache #1 wide",
		prefetch + "#1d.L2.global.im2col::#0", exchanges, tensorCore},
	{tensor + "prefetch.tile.gather4.2d", "cache 5 tile", prefetch + "2d.L2.global.tile::gather4", exchanges, tensorCore},
}

func tensorCopyOperands(words []string, opcode string) (signature, template string) {
	var o operandList
	direction, rank, mode := words[0], int(number(words[1], 0)), words[2]
	box := func() string { return "[" + o.value("&p0") + ", " + vector(o.values("i32", rank)) + "]" }

	var operands []string
	switch direction {
	case "cluster":
		destination, barrier := o.address("p7"), o.address("p3")
		operands = []string{destination, box(), barrier}
	case "block":
		destination, barrier := o.address("p3"), o.address("p3")
		operands = []string{destination, box(), barrier}
	case "global":
		source := o.address("&p3")
		operands = []string{box(), source}
	case "cache":
		operands = []string{box()}
	}
	switch mode {
	case "im2col": // an offset for each dimension but the channel and the batch
		operands = append(operands, vector(o.values("i16", rank-2)))
	case "wide": // the halo and one offset
		operands = append(operands, vector(o.values("i16", 2)))
	}

	var optional, qualifiers []string
	if direction == "cluster" {
		optional, qualifiers = []string{o.value("i16")}, []string{multicasts}
	}
	optional, qualifiers = append(optional, o.value("i64")), append(qualifiers, cacheHint)
	for i := range optional {
		flag := o.next("i1:")
		opcode += choose(flag, qualifiers[i])
		optional[i] = choose(flag, "|, "+optional[i])
	}
	if direction == "cluster" {
		opcode += o.choice("i32:"+words[3], ctaGroups)
	}
	return o.signature(), instruction(opcode, operands...) + strings.Join(optional, "")
}
