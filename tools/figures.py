"""Turns the JSON of tools/benchmark into the tables of the README and the docs.

    python3 tools/figures.py RESULTS          rewrites each table between its <!-- figures: NAME --> markers
    python3 tools/figures.py --print RESULTS  prints them instead

A table whose results are missing is left as it is.
"""

import argparse
import json
import math
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

Json = dict[str, Any]
SOURCES = ("predicted", "instrumented", "counter")


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def report(self, name: str) -> Json:
        report: Json = json.loads((self.folder / f"{name}.json").read_text())
        return report

    def rows(self, name: str, table: str) -> dict[str, Json]:
        return {row["name"]: row for row in self.report(name)["rows"] if row["table"] == table}

    def machine(self, name: str) -> str:
        machine = self.report(name)["machine"]
        cpu = f"{machine['threads']} threads, {machine['simd']}"
        return f"Measured on an {machine['gpu']} (CUDA {machine['cuda_runtime']}; its host has {cpu})."


def figures(value: float | None) -> str:
    return "-" if not value else f"{value:.{max(0, 2 - math.floor(math.log10(value)))}f}"


def percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.1f}%"


def efficiencies(row: Json) -> list[str]:
    return [percent(row["warp_efficiency_pct"][source]) for source in SOURCES]


def table(headings: Iterable[str], rows: Iterable[Iterable[str]], caption: str) -> str:
    first = list(headings)
    lines = [first, ["---"] + ["---:"] * (len(first) - 1), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines) + f"\n{caption}\n"


def kernels(results: Results) -> str:
    rows = [
        [
            f"{name} ({row['backend']})",
            figures(row["ms"]),
            percent(row["ceiling_pct"]),
            *efficiencies(row),
            percent(row["useful_pct"]),
        ]
        for name, row in results.rows("seahorse", "kernels").items()
    ]
    caption = f"`profile mandelbrot seahorse`: f64, 1000x1000. {results.machine('seahorse')}"
    return table(["Kernel", "ms", "Ceiling", *map(str.title, SOURCES), "Useful"], rows, caption)


def speed(results: Results) -> str:
    rows = []
    for name in "home seahorse seahorse-4000 spiral spiral-4000 seahorse-f32 seahorse-f32-4000".split():
        settings = results.report(name)["settings"]
        by_name = results.rows(name, "kernels")
        plain, fast = by_name["fast, no shortcuts"], by_name["fast"]
        rows.append(
            [
                f"{settings['place']}, {settings['precision']}, {settings['width']}²",
                figures(by_name["divergent"]["ms"]),
                figures(plain["ms"]),
                percent(plain["ceiling_pct"]),
                figures(fast["ms"]),
                f"{fast['speedup_vs_divergent']:.1f}x",
            ]
        )
    headings = ["View", "divergent, ms", "fast, no shortcuts, ms", "Its ceiling", "fast, ms", "Speed-up"]
    return table(headings, rows, results.machine("home"))


def cpu_speed(results: Results) -> str:
    rows = [
        [name, str(row["threads"]), figures(row["ms"]), f"{row['speedup_vs_scalar']:.1f}x"]
        for name, row in results.rows("two-threads", "kernels").items()
    ]
    machine = results.report("two-threads")["machine"]
    caption = f"seahorse, f64, 1000x1000, no shortcuts. Measured on {machine['cpu']}, {machine['simd']}."
    return table(["Kernel", "Threads", "ms", "Speed-up"], rows, caption)


def agreement(results: Results) -> str:
    scenes = ("home", "seahorse", "spiral")
    by_scene = [results.rows(scene, "kernels") for scene in scenes]
    names = [name for name, row in by_scene[0].items() if row["backend"] == "cuda"]
    rows = [
        [name, *(" / ".join(efficiencies(each[name])).replace("%", "") for each in by_scene)]
        for name in names
    ]
    return table(
        ["Kernel", *scenes], rows, f"Predicted / instrumented / counter, in %. {results.machine('home')}"
    )


def experiment(name: str, *tables: str) -> Callable[[Results], str]:
    def make(results: Results) -> str:
        rows = [
            [
                f"{label} ({each})" if len(tables) > 1 else label,
                figures(row["ms"]),
                *efficiencies(row),
                percent(row.get("useful_pct")),
            ]
            for each in tables
            for label, row in results.rows(name, each).items()
            if row["backend"] == "cuda"
        ]
        return table(["Variant", "ms", *map(str.title, SOURCES), "Useful"], rows, results.machine(name))

    return make


def verdict(name: str) -> Callable[[Results], str]:
    return lambda results: "".join(f"- {line}\n" for line in results.report(name)["verdict"])


def examples(results: Results) -> str:
    rows = []
    for name in ("collatz", "random_walk", "two_roots"):
        forms = [row for row in results.rows(name, "forms").values() if row["backend"] == "cuda"]
        rows.append(
            [
                f"`{name}.cu`",
                *(figures(row["ms"]) for row in forms),
                results.report(name)["settings"]["winner"],
            ]
        )
    headings = ["Example", "divergent, ms", "branchless, ms", "refilling or regrouped, ms", "Winner"]
    return table(headings, rows, results.machine("collatz"))


def add(results: Results) -> str:
    rows = [
        [f"{name} ({row['backend']})", figures(row["ms"]), figures(row["gb_per_s"])]
        for name, row in results.rows("add", "add").items()
    ]
    caption = f"100 million elements. {results.machine('add')}"
    return table(["Row", "ms", "GB/s"], rows, caption) + "\n" + verdict("add")(results)


def deep_kernels(results: Results) -> str:
    rows = [
        [name, figures(row["ms"]), percent(row["ceiling_pct"]), percent(row["useful_pct"])]
        for name, row in results.rows("deep", "kernels").items()
    ]
    caption = f"`profile mandelbrot` of dense-1e16: 400x400, limit 2000000. {results.machine('deep')}"
    return table(["Kernel", "ms", "Ceiling", "Useful"], rows, caption)


TABLES: dict[str, Callable[[Results], str]] = {
    "kernels": kernels,
    "speed": speed,
    "cpu-speed": cpu_speed,
    "agreement": agreement,
    "order": experiment("seahorse", "order"),
    "evenodd": experiment("evenodd", "lane", "data"),
    "evenodd-verdict": verdict("evenodd"),
    "examples": examples,
    "add": add,
    "deep-kernels": deep_kernels,
    "transfer": verdict("transfer"),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("results", type=Path)
    parser.add_argument("--print", action="store_true")
    arguments = parser.parse_args()

    texts = {}
    for name, make in TABLES.items():
        try:
            texts[name] = make(Results(arguments.results))
        except FileNotFoundError as error:
            print(f"{name}: left as it is, since {error.filename} is missing")
    if arguments.print:
        print("\n".join(f"{name}\n{text}" for name, text in texts.items()))
        return

    root = Path(__file__).resolve().parent.parent
    marked = re.compile(r"(<!-- figures: (\S+) -->\n)(.*?)(<!-- end -->)", re.DOTALL)
    for page in [root / "README.md", *root.glob("docs/*.md")]:
        page.write_text(marked.sub(lambda old: old[1] + texts.get(old[2], old[3]) + old[4], page.read_text()))


if __name__ == "__main__":
    main()
