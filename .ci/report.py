"""Summarises `go test -json`, and fails if a test failed, or skipped for any reason but the lack of a GPU."""

import collections
import json
import sys

outputs: dict[tuple[str | None, str | None], list[str]] = collections.defaultdict(list)
counts: collections.Counter[str] = collections.Counter()
for event in map(json.loads, sys.stdin):
    action, key = event["Action"], (event.get("Package"), event.get("Test"))
    if action == "build-output":
        print(event["Output"], end="")
    elif action == "output":
        outputs[key].append(event["Output"])
    elif action in ("pass", "fail", "skip"):
        package, test = key
        output = "".join(outputs.pop(key, []))
        if test and action == "skip" and "needs a GPU" not in output:
            action, output = "fail", output + "only a test that needs a GPU may skip\n"
        if action == "fail":
            # Tests that a crash or a timeout cut short have no event of their own.
            unfinished = [] if test else [k for k in outputs if k[0] == package]
            print(*("".join(outputs.pop(k)) for k in unfinished), output, sep="", end="")
        elif not test:
            print(output.splitlines()[-1], flush=True)
        counts[action] += bool(test) or action == "fail"

print(f"{counts['pass']} passed, {counts['fail']} failed, {counts['skip']} skipped")
sys.exit(counts["fail"] > 0 or counts["pass"] == 0)
