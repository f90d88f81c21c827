package nvvm

const (
	arrive    = "mbarrier.{arrive|arrive.drop=arrive_drop}"
	expecting = "{|.expect.tx=.expect_tx}"
	released  = "{.scope.cta=|.scope.cluster=.release.cluster}"
	relaxed   = ".relaxed.scope.{cta|cluster}"
	tryState  = "mbarrier.try.wait{=i64|.tl=i64 i32}" // tl adds a time limit
	tryParity = "mbarrier.try.wait.parity{=%i32|.tl=%i32 i32}"
)

var relaxedBarrier = Need{90, 86, nil}

var mbarrierRows = []row{
	{"mbarrier.init", "= p0 i32", "mbarrier.init.b64", synchronises, sm80},
	{"mbarrier.init.shared", "= p3 i32", "mbarrier.init.shared.b64", synchronises, sm80},
	{"mbarrier.inval", "= p0", "mbarrier.inval.b64", synchronises, sm80},
	{"mbarrier.inval.shared", "= p3", "mbarrier.inval.shared.b64", synchronises, sm80},
	{"mbarrier.pending.count", "i32 = i64", "mbarrier.pending_count.b64 $d0, $r0", cooperates, sm80},
	{"mbarrier.{expect|complete}.tx.scope.{cta|cluster}.space.cta", "= p3 i32",
		"mbarrier.#0_tx.relaxed.#1.shared.b64", synchronises, sm90v8},
	{"mbarrier.{expect|complete}.tx.scope.{cta|cluster}.space.cluster", "= p7 i32",
		"mbarrier.#0_tx.relaxed.#1.shared::cluster.b64", synchronises, sm90v8},

	{arrive, "i64 = p0", "mbarrier.#0.b64", synchronises, sm80},
	{arrive + ".shared", "i64 = p3", "mbarrier.#0.shared.b64", synchronises, sm80},
	{arrive + ".noComplete", "i64 = p0 i32", "mbarrier.#0.noComplete.b64", synchronises, sm80},
	{arrive + ".noComplete.shared", "i64 = p3 i32", "mbarrier.#0.noComplete.shared.b64", synchronises, sm80},
	{arrive + ".scope.cta.space.cta", "i64 = p3 i32", "mbarrier.#0.shared.b64", synchronises, sm90},
	{arrive + ".scope.cluster.space.cta", "i64 = p3 i32", "mbarrier.#0.release.cluster.shared.b64", synchronises, sm90v8},
	{arrive + ".expect.tx" + released + ".space.cta", "i64 = p3 i32",
		"mbarrier.#0.expect_tx#1.shared.b64", synchronises, sm90v8},
	{arrive + expecting + released + ".space.cluster", "= p7 i32",
		"mbarrier.#0#1#2.shared::cluster.b64 _, $m0, $1", synchronises, sm90v8},
	{arrive + expecting + relaxed + ".space.cta", "i64 = p3 i32",
		"mbarrier.#0#1.relaxed.#2.shared.b64", synchronises, relaxedBarrier},
	{arrive + expecting + relaxed + ".space.cluster", "= p7 i32",
		"mbarrier.#0#1.relaxed.#2.shared::cluster.b64 _, $m0, $1", synchronises, relaxedBarrier},

	{"mbarrier.test.wait", "i1 = p0 i64", "mbarrier.test_wait.b64", synchronises, sm80},
	{"mbarrier.test.wait{.shared|.scope.cta.space.cta}", "i1 = p3 i64",
		"mbarrier.test_wait.shared.b64", synchronises, sm80},
	{"mbarrier.test.wait.scope.cluster.space.cta", "i1 = p3 i64",
		"mbarrier.test_wait.acquire.cluster.shared.b64", synchronises, sm90v8},
	{"mbarrier.test.wait" + relaxed + ".space.cta", "i1 = p3 i64",
		"mbarrier.test_wait.relaxed.#0.shared.b64", synchronises, relaxedBarrier},
	{"mbarrier.test.wait.parity.scope.cta.space.cta", "i1 = p3 %i32",
		"mbarrier.test_wait.parity.shared.b64", synchronises, Need{80, 71, nil}},
	{"mbarrier.test.wait.parity.scope.cluster.space.cta", "i1 = p3 %i32",
		"mbarrier.test_wait.parity.acquire.cluster.shared.b64", synchronises, sm90v8},
	{"mbarrier.test.wait.parity" + relaxed + ".space.cta", "i1 = p3 %i32",
		"mbarrier.test_wait.parity.relaxed.#0.shared.b64", synchronises, relaxedBarrier},

	{tryState + ".scope.cta.space.cta", "i1 = p3 #0", "mbarrier.try_wait.shared.b64", synchronises, sm90},
	{tryState + ".scope.cluster.space.cta", "i1 = p3 #0",
		"mbarrier.try_wait.acquire.cluster.shared.b64", synchronises, sm90v8},
	{tryState + relaxed + ".space.cta", "i1 = p3 #0",
		"mbarrier.try_wait.relaxed.#1.shared.b64", synchronises, relaxedBarrier},
	{tryParity + ".scope.cta.space.cta", "i1 = p3 #0", "mbarrier.try_wait.parity.shared.b64", synchronises, sm90},
	{tryParity + ".scope.cluster.space.cta", "i1 = p3 #0",
		"mbarrier.try_wait.parity.acquire.cluster.shared.b64", synchronises, sm90v8},
	{tryParity + relaxed + ".space.cta", "i1 = p3 #0",
		"mbarrier.try_wait.parity.relaxed.#1.shared.b64", synchronises, relaxedBarrier},
}
