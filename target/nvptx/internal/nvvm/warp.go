package nvvm

const shuffle = "{up|down|bfly|idx}.{i32|f32}"

// What the threads of a warp do together.
var warpRows = []row{
	{"shfl.sync." + shuffle, "#1 = i32 #1 i32*2", "shfl.sync.#0.b32 $d0, $1, $2, $3, $0", exchanges, ptx60},
	{"shfl.sync." + shuffle + "p", "#1 i1 = i32 #1 i32*2", "shfl.sync.#0.b32 $d0|$d1, $1, $2, $3, $0", exchanges, ptx60},
	{"shfl." + shuffle, "#1 = #1 i32*2", "shfl.#0.b32", exchanges, always},
	{"shfl." + shuffle + "p", "#1 i1 = #1 i32*2", "shfl.#0.b32 $d0|$d1, $0, $1, $2", exchanges, always},

	{"vote.{all|any|uni}.sync", "i1 = i32 i1", "vote.sync.#0.pred $d0, $r1, $0", exchanges, ptx60},
	{"vote.ballot.sync", "i32 = i32 i1", "vote.sync.ballot.b32 $d0, $r1, $0", exchanges, ptx60},
	{"vote.{all|any|uni}", "i1 = i1", "vote.#0.pred", exchanges, always},
	{"vote.ballot", "i32 = i1", "vote.ballot.b32", exchanges, always},

	{"activemask", "i32 =", "activemask.b32", exchanges, Need{PTX: 62}},
	{"elect.sync", "i32 i1 = i32", "elect.sync $d0|$d1, $0", exchanges, sm90v8},
	{"match.any.sync.i{32|64}", "i32 = i32 i#0", "match.any.sync.b#0 $d0, $1, $0", exchanges, Need{70, 60, nil}},
	{"match.all.sync.i{32|64}{p|}", "i32 i1 = i32 i#0", "match.all.sync.b#0 $d0|$d1, $1, $0", exchanges, Need{70, 60, nil}},

	{"redux.sync.{add=add.s32|min=min.s32|max=max.s32|umin=min.u32|umax=max.u32|and=and.b32|or=or.b32|xor=xor.b32}",
		"i32 = i32*2", "redux.sync.#0", exchanges, sm80},
	{"redux.sync.f{min|max}{|.abs}{|.NaN}", "f32 = f32 i32", "redux.sync.#0#1#2.f32", exchanges, Need{100, 86, only100f}},

	// NVIDIA's dialect, which Numba writes, passes the mode as an operand. A vote sets only one of its two results.
	{"shfl.sync.i32", "i32 i1 = i32 i32:0..3 i32*3", "shfl.sync.?1(idx|up|down|bfly).b32 $d0|$d1, $2, $3, $4, $0",
		exchanges, ptx60},
	{"vote.sync", "i32 i1 = i32 i32:0..3 i1",
		"vote.sync.?1(all.pred $d1|any.pred $d1|uni.pred $d1|ballot.b32 $d0), $r2, $0", exchanges, ptx60},
}
