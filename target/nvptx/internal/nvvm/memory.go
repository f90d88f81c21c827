package nvvm

const (
	atomScope = "{cta|sys}"
	mapField  = "tensormap.replace."
	mapSpace  = "<p1=global|p3=shared::cta>"
)

var (
	scoped    = Need{60, 50, nil}
	eviction  = Need{80, 74, nil}
	tensorMap = Need{90, 83, hopperOn}
)

// Address spaces, atomics with a scope, cache control and tensor maps.
var memoryRows = []row{
	{"isspacep.{global|shared|local|const}", "i1 = &p0", "isspacep.#0 $d0, $r0", computes, always},
	{"isspacep.shared.cluster", "i1 = &p0", "isspacep.shared::cluster $d0, $r0", computes, sm90},
	{"mapa", "p0 = p0 i32", "mapa.u?0 $d0, $r0, $1", computes, sm90},
	{"mapa.shared.cluster", "p7 = p3 i32", "mapa.shared::cluster.u?0 $d0, $r0, $1", computes, sm90},
	{"getctarank", "i32 = &p0", "getctarank.u?0 $d0, $r0", computes, sm90},
	{"getctarank.shared.cluster", "i32 = &p7", "getctarank.shared::cluster.u?0 $d0, $r0", computes, sm90},

	{"atomic.{min|max}.gen.i." + atomScope + "<s32|s64>", "#2 = p0 #2", "atom.#1.#0.#2", accesses, scoped},
	{"atomic.add.gen.i." + atomScope + "<s32|u64>", "#1 = p0 #1", "atom.#0.add.#1", accesses, scoped},
	{"atomic.add.gen.f." + atomScope + "<f32|f64>", "#1 = p0 #1", "atom.#0.add.#1", accesses, scoped},
	{"atomic.add.gen.f." + atomScope + "<f16>", "f16 = p0 f16", "atom.#0.add.noftz.f16", accesses, Need{70, 63, nil}},
	{"atomic.add.gen.f." + atomScope + "<bf16>", "bf16 = p0 bf16", "atom.#0.add.noftz.bf16", accesses, sm90},
	{"atomic.{inc|dec}.gen.i." + atomScope + "<u32>", "i32 = p0 i32", "atom.#1.#0.u32", accesses, scoped},
	{"atomic.{and|or|xor|exch}.gen.i." + atomScope + "<b32|b64>", "#2 = p0 #2", "atom.#1.#0.#2", accesses, scoped},
	{"atomic.cas.gen.i." + atomScope + "<b32|b64>", "#1 = p0 #1*2", "atom.#0.cas.#1", accesses, scoped},
	{"atomic.cas.gen.i." + atomScope + "<b16>", "i16 = p0 i16*2", "atom.#0.cas.b16", accesses, Need{70, 63, nil}},

	{"prefetch.{L1|L2}", "= &p0", "prefetch.#0", hidden, always},
	{"prefetch.global.{L1|L2}", "= &p1", "prefetch.global.#0", hidden, always},
	{"prefetch.local.{L1|L2}", "= &p5", "prefetch.local.#0", hidden, always},
	{"prefetch.global.L2.evict.{last|normal}", "= &p1", "prefetch.global.L2::evict_#0", hidden, eviction},
	{"prefetch.tensormap<p0=|p4=.const|p101=.param>", "= &#1", "prefetch#0.tensormap", hidden, sm90v8},
	{"prefetchu.L1", "= &p0", "prefetchu.L1", hidden, always},
	{"applypriority.L2.evict.normal", "= &p0 i64:128", "applypriority.L2::evict_normal", hidden, eviction},
	{"applypriority.global.L2.evict.normal", "= &p1 i64:128", "applypriority.global.L2::evict_normal", hidden, eviction},
	{"discard.L2", "= p0 i64:128", "discard.L2", hidden, eviction},
	{"discard.global.L2", "= p1 i64:128", "discard.global.L2", hidden, eviction},
	{"st.bulk", "= p0 i64 i64:0", "st.bulk", accesses, Need{100, 86, nil}},
	{"st.bulk.shared.cta", "= p3 i64 i64:0", "st.bulk.shared::cta", accesses, Need{100, 86, nil}},

	{mapField + "global.address" + mapSpace, "= #1 i64",
		mapField + "tile.global_address.#0.b1024.b64", accesses, tensorMap},
	{mapField + "rank" + mapSpace, "= #1 i32", mapField + "tile.rank.#0.b1024.b32", accesses, tensorMap},
	{mapField + "global.stride" + mapSpace, "= #1 i32:0..4 i64",
		mapField + "tile.global_stride.#0.b1024.b64", accesses, tensorMap},
	{mapField + "{box.dim=box_dim|global.dim=global_dim|element.stride=element_stride}" + mapSpace, "= #2 i32:0..4 i32",
		mapField + "tile.#0.#1.b1024.b32", accesses, tensorMap},
	{mapField + "interleave.layout" + mapSpace, "= #1 i32:0..2",
		mapField + "tile.interleave_layout.#0.b1024.b32", accesses, tensorMap},
	{mapField + "fill.mode" + mapSpace, "= #1 i32:0..1", mapField + "tile.fill_mode.#0.b1024.b32", accesses, tensorMap},
	{mapField + "elemtype" + mapSpace, "= #1 i32:0..12", mapField + "tile.elemtype.#0.b1024.b32", accesses, tensorMap},
	{mapField + "elemtype" + mapSpace, "= #1 i32:13..15", mapField + "tile.elemtype.#0.b1024.b32",
		accesses, Need{100, 87, blackwell}},
	{mapField + "swizzle.mode" + mapSpace, "= #1 i32:0..3",
		mapField + "tile.swizzle_mode.#0.b1024.b32", accesses, tensorMap},
	{mapField + "swizzle.mode" + mapSpace, "= #1 i32:4",
		mapField + "tile.swizzle_mode.#0.b1024.b32", accesses, Need{103, 88, []Arch{{103, 'a'}}}},
	{mapField + "swizzle.atomicity" + mapSpace, "= #1 i32:0..3",
		mapField + "tile.swizzle_atomicity.#0.b1024.b32", accesses, Need{100, 86, blackwell}},
}
