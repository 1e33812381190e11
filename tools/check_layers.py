"""Fails if an include points up the layers, or across to a neighbour. Run it from the checkout's root."""

import re
import sys
from pathlib import Path

# From the top down, as in docs/developing.md.
LAYERS = [
    ["cli"],
    ["explorer", "api"],
    ["lab"],
    ["jobs"],
    ["render"],
    ["simt"],
    ["cpu", "gpu", "deep"],
    ["kernels", "colour", "io"],
    ["model"],
    ["fractal", "workloads"],
    ["numbers"],
    ["base"],
]
DEPTH = {folder: depth for depth, folders in enumerate(LAYERS) for folder in folders}
# The library is built for projects that want nothing else of Warpbrot.
FORBIDDEN = {("api", "lab")}


def main() -> int:
    faults = []
    for path in sorted([*Path("src").glob("*/**/*.*"), *Path("kernels").rglob("*.*")]):
        own = path.parts[1] if path.parts[0] == "src" else path.parts[0]
        for used in re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE):
            if used not in (own, "warpbrot") and (DEPTH[used] <= DEPTH[own] or (own, used) in FORBIDDEN):
                faults.append(f"{path}: {own} may not include {used}")
    print(*faults, sep="\n", end="\n" if faults else "", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
