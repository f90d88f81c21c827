package nvvm

import "github.com/ptxc/ptxc/ir"

const (
	cancelQuery = "{\n.reg .b128 %handle\nmov.b128 %handle, {$0.0, $0.1}\nclusterlaunchcontrol.query_cancel."
	tryCancel   = "clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes"
	anyScope    = "{cta|cluster|gpu|sys}"
)

// Barriers, fences, and the control of threads and launches.
var syncRows = []row{
	{"barrier.cta.sync.aligned.{all=i32|count=i32*2}", "= #0", "bar.sync", synchronises, always},
	{"barrier.cta.arrive.aligned.count", "= i32*2", "bar.arrive", synchronises, always},
	{"barrier.cta.red.{and|or}.aligned.{all=i32|count=i32*2}", "i1 = #1 i1", "bar.red.#0.pred", synchronises, always},
	{"barrier.cta.red.popc.aligned.{all=i32|count=i32*2}", "i32 = #0 i1", "bar.red.popc.u32", synchronises, always},
	{"barrier.cta.sync.{all=i32|count=i32*2}", "= #0", "barrier.sync", synchronises, ptx60},
	{"barrier.cta.arrive.count", "= i32*2", "barrier.arrive", synchronises, ptx60},
	{"barrier.cta.red.{and|or}.{all=i32|count=i32*2}", "i1 = #1 i1", "barrier.red.#0.pred", synchronises, ptx60},
	{"barrier.cta.red.popc.{all=i32|count=i32*2}", "i32 = #0 i1", "barrier.red.popc.u32", synchronises, ptx60},
	{"bar.warp.sync", "= i32", "bar.warp.sync", synchronises, ptx60},
	{"barrier.cluster.{arrive|wait}{|.aligned}", "=", "barrier.cluster.#0#1", synchronises, sm90},
	{"barrier.cluster.arrive.relaxed{|.aligned}", "=", "barrier.cluster.arrive.relaxed#0", synchronises, sm90v8},

	{"membar.{cta|gl|sys}", "=", "membar.#0", orders, always},
	// NVIDIA's dialect passes the kind of fence or barrier as an operand.
	{"membar", "= i32:0..2", "membar.?0(gl|cta|sys);", orders, always},
	{"membar", "= i32:4", "fence.sc.cluster;", orders, sm90},
	{"cluster.barrier", "= i32:0..1", "barrier.cluster.?0(arrive|wait);", synchronises, sm90},
	{"cluster.barrier", "= i32:16", "barrier.cluster.arrive.relaxed;", synchronises, sm90v8},

	{"fence.sc.cluster", "=", "fence.sc.cluster", orders, sm90},
	{"fence.mbarrier_init.release.cluster", "=", "fence.mbarrier_init.release.cluster", orders, sm90v8},
	{"fence.proxy.alias", "=", "fence.proxy.alias", orders, Need{70, 75, nil}},
	{"fence.proxy.async{|.global|.shared_cta=.shared::cta|.shared_cluster=.shared::cluster}", "=",
		"fence.proxy.async#0", orders, sm90v8},
	{"fence{|.proxy.async_generic=.proxy.async::generic}.acquire.sync_restrict.space.cluster.scope.cluster", "=",
		"fence#0.acquire.sync_restrict::shared::cluster.cluster", orders, Need{90, 86, nil}},
	{"fence{|.proxy.async_generic=.proxy.async::generic}.release.sync_restrict.space.cta.scope.cluster", "=",
		"fence#0.release.sync_restrict::shared::cta.cluster", orders, Need{90, 86, nil}},
	{"fence.proxy.tensormap_generic.acquire." + anyScope, "= p0 i32:128",
		"fence.proxy.tensormap::generic.acquire.#0", orders, Need{90, 83, nil}},
	{"fence.proxy.tensormap_generic.release." + anyScope, "=",
		"fence.proxy.tensormap::generic.release.#0", orders, Need{90, 83, nil}},

	{"wgmma.{fence|commit_group}.sync.aligned", "=", "wgmma.#0.sync.aligned", synchronises, hopper},
	{"wgmma.wait_group.sync.aligned", "= i64:", "wgmma.wait_group.sync.aligned", synchronises, hopper},

	{"exit", "=", "exit", ir.NoReturn | ir.Convergent, always},
	{"nanosleep", "= i32", "nanosleep.u32", exchanges, Need{70, 63, nil}},
	{"pm.event.mask", "= i16:", "pmevent.mask", exchanges, always},
	{"setmaxnreg.{inc|dec}.sync.aligned.u32", "= i32:24..256/8",
		"setmaxnreg.#0.sync.aligned.u32", exchanges, Need{90, 80, hopperOn}},
	{"griddepcontrol.{wait|launch.dependents=launch_dependents}", "=", "griddepcontrol.#0", orders, sm90},

	{"clusterlaunchcontrol.try_cancel.async.shared", "= p3*2", tryCancel + ".b128", orders, Need{100, 86, nil}},
	{"clusterlaunchcontrol.try_cancel.async.multicast.shared", "= p3*2",
		tryCancel + ".multicast::cluster::all.b128", orders, Need{100, 86, blackwell}},
	{"clusterlaunchcontrol.query_cancel.is_canceled", "i1 = i128",
		cancelQuery + "is_canceled.pred.b128 $d0, %handle\n}", computes, Need{100, 86, nil}},
	{"clusterlaunchcontrol.query_cancel.get_first_ctaid.{x|y|z}", "i32 = i128",
		cancelQuery + "get_first_ctaid::#0.b32.b128 $d0, %handle\n}", computes, Need{100, 86, nil}},
}

var (
	ptx60  = Need{PTX: 60}
	hopper = Need{90, 80, only90a}
)
