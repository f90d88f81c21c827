#!/usr/bin/env python3
"""Compares ptxc with stock Triton on a GPU, from cold caches: the results, and the time that the kernels take.

Each workload runs in two processes, one for each compiler. They all compile at once, and are then timed in turn.
"""

import argparse
import collections
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import torch

import kernels
import ptxc_triton

COMPILERS = "stock", "ptxc"
WORKLOADS = "float32", "float16", "bfloat16", "transformer", "cnn"
# How far a result may differ, as a share of its largest element. The compilers may fuse other multiplies and adds.
TOLERANCES = {torch.float32: 1e-3, torch.float16: 4e-3, torch.bfloat16: 2e-2}
SLOWEST_RATIO = 1.03

Step = Callable[[], dict[str, torch.Tensor]]


def kernel_step(dtype: torch.dtype) -> Step:
    """Returns a function that runs each Triton kernel, and returns the results by name."""
    side, bins = 2048, 1 << 18
    x, y, z = (torch.randn(side * side, device="cuda", dtype=dtype) for _ in range(3))

    def step() -> dict[str, torch.Tensor]:
        out: dict[str, torch.Tensor] = collections.defaultdict(lambda: torch.zeros_like(x))
        n = x.numel()
        kernels.add[n // 1024,](x, y, out["add"], n - 3, BLOCK=1024)
        kernels.softmax[n // 1000,](x, out["softmax"], 1000, BLOCK=1024)
        kernels.matmul[side // 128, side // 128](x, y, out["matmul"], side, BLOCK=128, num_warps=8)
        kernels.attention[1024 // 64, n // (1024 * 64)](x, y, z, out["attention"], 1024, BLOCK=64)
        kernels.scan[n // 1024,](x, out["scan"], BLOCK=1024)
        kernels.sort[n // 256,](x, out["sort"], BLOCK=256)
        kernels.atomics[n // 1024,](x, out["atomics"], bins, BLOCK=1024)
        return dict(out)

    return step


def model_step(name: str) -> Step:
    """Returns a function that runs a compiled model forward and backward, and returns its output and gradients."""
    from torch._inductor import async_compile, config

    # Both compilers must get the same kernels, so nothing may be chosen by timing or by register counts.
    config.deterministic, config.dynamic_scale_rblock, config.triton.autotune_pointwise = True, False, False
    torch.backends.cudnn.deterministic, torch.backends.cudnn.allow_tf32 = True, False
    async_compile.AsyncCompile.wait_pool_ready()  # or the first kernels would not reach the worker processes

    nn = torch.nn
    if name == "transformer":
        model = nn.TransformerEncoderLayer(512, 8, 2048, dropout=0.0, activation="gelu", batch_first=True)
        x = torch.randn(16, 512, 512, dtype=torch.bfloat16)
    else:
        model = nn.Sequential(
            nn.Conv2d(3, 32, 3, bias=False), nn.BatchNorm2d(32), nn.ReLU(), nn.MaxPool2d(2),
            nn.Conv2d(32, 64, 3, bias=False), nn.BatchNorm2d(64), nn.SiLU(), nn.AdaptiveAvgPool2d(1),
            nn.Flatten(), nn.Linear(64, 10), nn.LogSoftmax(1),
        )
        x = torch.randn(64, 3, 64, 64)
    x, model = x.cuda(), model.to("cuda", x.dtype)
    compiled = torch.compile(model)

    def step() -> dict[str, torch.Tensor]:
        model.zero_grad()
        out = compiled(x)
        torch.manual_seed(1)
        out.backward(torch.randn_like(out))
        return {"output": out.detach(), **{f"{key} gradient": p.grad for key, p in model.named_parameters()}}

    return step


def kernel_times(step: Step) -> dict[str, float]:
    """Returns the median microseconds on the GPU of each Triton kernel that step runs."""
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        for _ in range(20):
            step()
        torch.cuda.synchronize()
    times = collections.defaultdict(list)
    for event in profile.events():
        is_triton = event.name.startswith("triton_") or hasattr(kernels, event.name)
        if is_triton and event.device_type == torch.autograd.DeviceType.CUDA:
            times[event.name].append(event.time_range.elapsed_us())
    return {name: statistics.median(each) for name, each in times.items()}


def serve(ptxc: str, compiler: str, workload: str, results: str) -> None:
    """Runs a workload and saves its results. Then it times the workload for each line of standard input."""
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    if compiler == "ptxc":
        ptxc_triton.enable(ptxc)
    torch.manual_seed(0)
    step = model_step(workload) if workload in ("transformer", "cnn") else kernel_step(getattr(torch, workload))
    torch.save({name: result.cpu() for name, result in step().items()}, results)
    kernel_times(step)  # the profiler is slow to start
    print("ready", file=replies, flush=True)
    for _ in sys.stdin:
        print(json.dumps(kernel_times(step)), file=replies, flush=True)


class Run:
    """A process that serves one workload with one compiler."""

    def __init__(self, ptxc: str, compiler: str, workload: str, directory: Path) -> None:
        self.cache, self.results = directory / compiler / workload, directory / f"{compiler}-{workload}.pt"
        environment = {
            "TORCHINDUCTOR_COMPILE_THREADS": "4",
            **os.environ,
            "TRITON_CACHE_DIR": str(self.cache / "triton"),
            "TORCHINDUCTOR_CACHE_DIR": str(self.cache / "inductor"),
        }
        command = [sys.executable, __file__, ptxc, "--serve", compiler, workload, str(self.results)]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True)
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout

    def ready(self) -> bool:
        return bool(self.replies.readline())

    def time(self) -> dict[str, float]:
        print(file=self.requests, flush=True)
        return json.loads(self.replies.readline())

    def compilers(self) -> collections.Counter[str]:
        """Counts the kernels in the cache by the compiler that made them."""
        counts: collections.Counter[str] = collections.Counter()
        for ptx in self.cache.rglob("*.ptx"):
            metadata = ptx.with_suffix(".json")
            if not metadata.exists():  # torch.compile drops a configuration that ptxas refuses, and says nothing
                counts["refused"] += 1
            else:
                counts["ptxc" if "ptxc" in json.loads(metadata.read_text()) else "stock"] += 1
        return counts


def disagreements(workload: str, stock: Run, ours: Run) -> Iterator[str]:
    """Yields a message for each result that differs by too much."""
    wanted, identical = torch.load(stock.results), 0
    for name, got in torch.load(ours.results).items():
        want = wanted[name].double()
        error = ((got.double() - want).abs().max() / want.abs().max()).item()
        identical += error == 0
        if not error <= TOLERANCES[got.dtype]:
            yield f"{workload}: {name} differs by {error:.3g}"
    print(f"{workload}: {identical} of {len(wanted)} results are identical")


def compare(ptxc: str, workloads: Sequence[str], directory: Path) -> list[str]:
    """Prints the comparison, and returns the faults."""
    runs = {workload: [Run(ptxc, compiler, workload, directory) for compiler in COMPILERS] for workload in workloads}
    ready = {workload: [run.ready() for run in pair] for workload, pair in runs.items()}  # waits for every one
    finished = {workload: pair for workload, pair in runs.items() if all(ready[workload])}
    faults = [f"{workload} failed" for workload in runs if workload not in finished]
    times: list[tuple[float, float]] = []
    made: collections.Counter[str] = collections.Counter()
    for workload, (stock, ours) in finished.items():
        faults += disagreements(workload, stock, ours)
        made += ours.compilers()
        rounds = [(stock.time(), ours.time()) for _ in range(3)]
        if not rounds[0][0] or rounds[0][0].keys() != rounds[0][1].keys():
            faults.append(f"{workload}: the compilers did not run the same kernels")
            continue
        for name in rounds[0][0]:
            theirs, mine = (min(each[i][name] for each in rounds) for i in (0, 1))
            times.append((theirs, mine))
            print(f"  {name[:60]:60} {theirs:8.2f} us stock {mine:8.2f} us ptxc {mine / theirs:6.3f}", flush=True)
    for pair in runs.values():
        for run in pair:
            run.requests.close()

    print(f"ptxc compiled {made['ptxc']} kernels; {made['stock']} went to LLVM in its place, "
          f"and ptxas refused {made['refused']}")
    if made["stock"] or made["refused"]:
        faults.append("ptxc did not compile every kernel")
    if times:
        ratios = [mine / theirs for theirs, mine in times]
        mean = statistics.geometric_mean(ratios)
        total = sum(mine for _, mine in times) / sum(theirs for theirs, _ in times)
        print(f"time of {len(times)} kernels as a ratio to stock on {torch.cuda.get_device_name()}: "
              f"geometric mean {mean:.3f} (best {min(ratios):.2f}, worst {max(ratios):.2f}), total {total:.3f}",
              flush=True)
        if mean > SLOWEST_RATIO:
            faults.append(f"the ratio is above {SLOWEST_RATIO}")
    for pair in runs.values():
        for run in pair:
            run.process.wait()
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ptxc", nargs="?", default="ptxc", help="the program to try")
    parser.add_argument("--only", nargs="+", choices=WORKLOADS, default=WORKLOADS, help="the workloads to run")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="a new directory to keep the caches in, with each kernel's IR and PTX")
    parser.add_argument("--serve", nargs=3, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.serve:
        serve(args.ptxc, *args.serve)
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        directory = (args.keep or Path(scratch) / "run").resolve()
        directory.mkdir()
        faults = compare(args.ptxc, args.only, directory)
    print("\n".join(f"FAIL {fault}" for fault in faults) or "all agree")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
