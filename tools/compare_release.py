"""Holds a build to the two promises of a release: its interface still works, and what it stored still opens.

OLD and NEW are folders with the program and the library. tools/check-release builds both and runs this.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
DEEP_ZOOM = Decimal("1e10")  # past which every picture here is perturbed
# A value for each setting of the first release, and none of them its default.
SETTINGS = {
    "re": "-0.74530000000000000001",
    "im": "0.1127",
    "zoom": "2e2",
    "iterations": "700",
    "escape-radius": "30",
    "rotate": "-20.5",
    "palette": "#102030,#ffeedd,#4080c0",
    "samples": "3",
    "density": "2.5",
    "offset": "0.25",
    "edges": "2",
    "light": "0.4",
    "light-angle": "60",
    "precision": "f32x2",
}
FIRST_COLOURS = {"density": "1", "offset": "0", "edges": "1", "light": "0.6"}
STYLED = [f"--{name}={value}" for name, value in SETTINGS.items()] + ["--flip", "--size=96x64"]
# The first release read another radius, limit and orientation from these.
MISREAD_FILES = {
    "preset.kfr": "Re: -0.75\nIm: 0.125\nZoom: 20\nIterations: 300\nSmoothMethod: 0\n",
    "no-limit.xpf": "(initstate)\n(view -0.75 0.125 0.2 0.2)\n",
    "mirrored.f3.toml": '[location]\nimag = "0.6"\n[transform]\nrotate = 9.0\nvertical_flip = true\n',
}
# Runs in a process of its own, since two libraries with one soname cannot share one.
LIBRARY_CLIENT = """
import ctypes, hashlib, json, sys
library, settings = ctypes.CDLL(sys.argv[1]), ctypes.c_void_p()
assert library.warpbrot_settings_create(ctypes.byref(settings)) == 0
for name, value in json.loads(sys.argv[2]).items():
    assert library.warpbrot_settings_set(settings, name.encode(), value.encode()) == 0, name
rgb, counts = (ctypes.c_uint8 * (3 * 48 * 32))(), (ctypes.c_uint64 * (48 * 32))()
assert library.warpbrot_render_rgb(settings, 48, 32, rgb, ctypes.c_size_t(len(rgb)), None, None) == 0
assert library.warpbrot_render_counts(
    settings, 48, 32, counts, ctypes.c_size_t(len(counts)), None, None, None) == 0
print(hashlib.sha256(bytes(rgb) + bytes(counts)).hexdigest())
"""


class Broken(Exception):
    """A promise is not kept."""


class Skipped(Exception):
    """A check cannot be made here."""


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise Broken(complaint)


def output_of(*command: str | Path, folder: Path | None = None) -> str:
    """Runs with no display, and with the user's own bookmarks and caches out of reach."""
    private = {"XDG_DATA_HOME": str(folder), "XDG_CACHE_HOME": str(folder)} if folder else {}
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy"} | private
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    require(done.returncode == 0, f"{shlex.join(map(str, command))[:300]} failed: {done.stderr[-500:]}")
    return done.stdout


@dataclass
class Build:
    programs: Path
    headers: Path | None
    folder: Path  # where its commands run

    def run(self, *arguments: str | Path) -> str:
        return output_of(self.programs / "warpbrot", *arguments, folder=self.folder)

    def unfitted(self) -> list[str]:
        """The flag, if it needs one, that gives the first release's colours."""
        return ["--no-fit"] if "--no-fit" in self.run("render", "--help") else []

    def report(self, *arguments: str | Path) -> Json:
        self.run(*arguments, "--json", "report.json")
        return dict(json.loads((self.folder / "report.json").read_text()))

    def replay(self, script: str, *arguments: str) -> Json:
        if not any(check["name"] == "window" and check["ok"] for check in self.report("doctor")["checks"]):
            raise Skipped(f"{self.programs} has no window")
        (self.folder / "script").write_text(script)
        return self.report("explore", "--replay", "script", "--backend=cpu", *arguments)

    def has_gpu(self) -> bool:
        try:
            self.run("render", "--backend=cuda", "--size=1x1", "-o", "/dev/null")
        except Broken:
            return False
        return True


def picture(path: Path) -> tuple[bytes, Json]:
    """The pixels and the recipe of an RGB PNG that uses the filters Warpbrot does."""
    data, at = path.read_bytes(), 8
    chunks: dict[bytes, list[bytes]] = {}
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        chunks.setdefault(kind, []).append(data[at + 8 : at + 8 + size])
        at += size + 12
    pitch = 3 * struct.unpack_from(">I", chunks[b"IHDR"][0])[0]
    filtered, rows = zlib.decompress(b"".join(chunks[b"IDAT"])), [bytearray(pitch)]
    for start in range(0, len(filtered), pitch + 1):
        kind, row = filtered[start], bytearray(filtered[start + 1 : start + 1 + pitch])
        require(kind <= 2, f"{path.name} uses PNG filter {kind}, which this script must learn")
        for i in range(pitch if kind else 0):
            row[i] = (row[i] + (rows[-1][i] if kind == 2 else row[i - 3] if i >= 3 else 0)) % 256
        rows.append(row)
    texts = dict(text.split(b"\0", 1) for text in chunks[b"tEXt"])
    return b"".join(rows), json.loads(texts[b"Warpbrot"])


def pixels_in(path: Path) -> list[bytes]:
    """Each pixel's colour in a PNG, or its count in a .npy file."""
    if path.suffix == ".png":
        data, size = picture(path)[0], 3
    else:
        header, _, data = path.read_bytes().partition(b"\n")
        size = 8 if b"<u8" in header else 4
    return [data[at : at + size] for at in range(0, len(data), size)]


def differences(old: Path, new: Path) -> set[int]:
    before, after = pixels_in(old), pixels_in(new)
    require(len(before) == len(after), f"{len(before)} pixels of {new.name} have become {len(after)}")
    return {at for at, (was, now) in enumerate(zip(before, after, strict=True)) if was != now}


def nudged_centres(view: Json) -> list[list[str]]:
    """The flags that move a view by 1/256 pixel, in eight directions."""
    with localcontext(prec=len(view["re"]) + len(view["im"]) + 30):
        step = 4 / Decimal(view["zoom"]) / int(view["height"]) / 256
        real, imaginary = Decimal(view["re"]), Decimal(view["im"])
        moves = [(x * step, y * step) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
        return [[f"--re={real + x:f}", f"--im={imaginary + y:f}"] for x, y in moves]


def require_same(
    old: Build, new: Build, name: str, command: Sequence[str] = (), view: Json | None = None
) -> None:
    """Both builds have made this PNG or .npy file.

    If `command` made it and `view` is deep, chaotic pixels may differ: those that the release itself draws
    otherwise when the view is nudged.
    """
    changed = differences(old.folder / name, new.folder / name)
    if changed and view and Decimal(view["zoom"]) > DEEP_ZOOM:
        for centre in nudged_centres(view):
            with tempfile.TemporaryDirectory() as folder:
                replace(old, folder=Path(folder)).run(*command, *centre)
                changed -= differences(old.folder / name, Path(folder) / name)
    require(not changed, f"{len(changed)} pixels of {name} have changed: {shlex.join(command)[:100]}")
    if name.endswith(".png"):
        was, now = (picture(build.folder / name)[1] for build in (old, new))
        keys = [key for key, value in was.items() if key != "format" and now.get(key) != value]
        require(not keys, f"{name} has other values of {keys}")


def require_same_render(old: Build, new: Build, command: Sequence[str], *names: str) -> None:
    """The new build has made these files, and the release makes the same with `command`."""
    view = old.report(*command)["view"]
    for name in names:
        require_same(old, new, name, command, view)


def flags_of(build: Build, *command: str) -> Iterator[str]:
    """Each command, and each of its flags with whether it takes a value."""
    text = build.run(*command, "--help")
    yield " ".join(command)
    for names, value in re.findall(r"^  (-\S+)( \S)?", text, re.MULTILINE):
        yield from (" ".join([*command, name + (" VALUE" if value else "")]) for name in names.split(","))
    for name in re.findall(r"^  (\w+)", text.partition("Subcommands:")[2], re.MULTILINE):
        yield from flags_of(build, *command, name)


def choices_of(build: Build, after: str) -> list[str]:
    return [line.split("\t")[0] for line in build.run("completion", "--line", after).splitlines()]


def keys_of(value: object, path: str = "") -> Iterator[str]:
    """Each key's path, and the kind of its value. Rows are told apart by their tables and names."""
    yield path
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from keys_of(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            label = [inner.get(key) for key in ("table", "name")] if isinstance(inner, dict) else []
            yield from keys_of(inner, f"{path}{label}")
    elif value is not None and not path.endswith("spread_pct"):  # that is null after too few runs
        yield f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"


def require_kept(what: str, old: set[str], new: set[str]) -> int:
    require(old, f"the release shows no {what}, so this check is blind")
    require(old <= new, f"{what} are gone: {sorted(old - new)[:20]}")
    return len(old)


def commands_and_flags(old: Build, new: Build) -> str:
    flags = require_kept("flags", set(flags_of(old)), set(flags_of(new)))
    names = 0
    for flag in ("", "--palette ", "--kernel ", "--precision ", "--backend "):
        line = f"warpbrot render {flag}"
        names += require_kept(f"values of '{line}'", set(choices_of(old, line)), set(choices_of(new, line)))
    return f"{flags} commands and flags, {names} named values"


def json_keys(old: Build, new: Build) -> str:
    backend = "--backend=cuda" if old.has_gpu() else "--backend=cpu"
    lab = [backend, "--no-counters"]
    commands: list[list[str]] = [
        ["render", "kf-1e14", "--size=40x30", "--minibrot", "--verify=2", backend, "-o", "a.png"],
        ["render", "home", "seahorse", "--size=40x30", backend, "-o", "batch/"],
        ["animate", "--size=40x30", "--frames=3", backend, "-o", "frames/"],
        ["profile", "mandelbrot", "--size=64x64", "--blocks=32,128", *lab],
        ["profile", "mandelbrot", "kf-1e14", "--size=64x64", "--no-sweeps", *lab],
        ["profile", "evenodd", "--n=4096", "--paths=2,4", "--lengths=4,8", *lab],
        ["profile", "custom", str(ROOT / "examples/custom/collatz.cu"), "--n=4096", *lab],
        ["basics", "squares", backend],
        ["basics", "add", "--n=1000", backend],
        ["doctor", backend],
    ]
    keys = 0
    for command in commands:
        found = [set(keys_of(build.report(*command))) for build in (old, new)]
        keys += require_kept(f"keys of '{' '.join(command[:2])}'", *found)
    return f"{keys} keys and types in {len(commands)} reports"


def replays(old: Build, new: Build) -> str:
    reports = [
        build.replay("key d\nsettle\nmeasure again\nwheel 1\nsettle\n", *STYLED) for build in (old, new)
    ]
    keys = require_kept("keys of a replay", set(keys_of(reports[0])), set(keys_of(reports[1])))
    for build in (old, new):
        build.run(*shlex.split(reports[0]["command"])[1:])
    require_same(old, new, "view.png")
    return f"{keys} keys and types, and the copied command draws the same"


def exported_functions(old: Build, new: Build) -> str:
    def exports(build: Build) -> set[str]:
        libraries = [path.name for path in old.programs.glob("libwarpbrot*.so*") if path.suffix != ".so"]
        libraries = [min(libraries, key=len)] + [path.name for path in old.programs.glob("*_jni.so")]
        table = output_of("nm", "--dynamic", "--defined-only", *(build.programs / name for name in libraries))
        return set(re.findall(r" T (\w+)", table))

    def declarations(headers: Path) -> set[str]:
        text = re.sub(r"/\*.*?\*/", "", (headers / "warpbrot/warpbrot.h").read_text(), flags=re.DOTALL)
        found = re.findall(
            r"(?:^WARPBROT_API|^typedef (?!enum))[^;]*;|WARPBROT_\w+ = \d+", text, re.MULTILINE
        )
        return {" ".join(each.split()) for each in found}

    def methods(build: Build) -> set[str]:
        return set(
            output_of("javap", "-cp", build.programs / "warpbrot.jar", "warpbrot.Warpbrot").splitlines()
        )

    done = [f"{require_kept('functions', exports(old), exports(new))} functions"]
    if old.headers and new.headers:
        count = require_kept("declarations", declarations(old.headers), declarations(new.headers))
        done.append(f"{count} declarations")
    if (old.programs / "warpbrot.jar").exists():
        done.append(f"{require_kept('Java methods', methods(old), methods(new))} lines of Java")
    return ", ".join(done)


def library_settings(old: Build, new: Build) -> str:
    engine = {"backend": "cpu", "kernel": "auto", "shortcuts": "false", "threads": "2", "device": "0"}
    settings = {"place": "spiral"} | SETTINGS | {"flip": "true"} | engine
    for each in (settings, {"place": "seahorse", "iterations": "auto"} | FIRST_COLOURS):
        drawn = {
            output_of(
                sys.executable, "-c", LIBRARY_CLIENT, build.programs / "libwarpbrot.so.0", json.dumps(each)
            )
            for build in (old, new)
        }
        require(len(drawn) == 1, f"the library draws something else for {each}")
    return f"{len(settings)} settings draw the same"


def scenes_on(backend: str) -> Callable[[Build, Build], str]:
    def check(old: Build, new: Build) -> str:
        if backend == "cuda" and not (old.has_gpu() and new.has_gpu()):
            raise Skipped("there is no GPU")
        views = [[scene] for scene in choices_of(old, "warpbrot render ")]
        views += [[scene, "--edges=0", "--light=0"] for scene in ("seahorse", "kf-1e14")]
        for precision in choices_of(old, "warpbrot render --precision "):
            scene = "kf-1e14" if precision.startswith("perturbed") else "seahorse"
            views.append([scene, f"--precision={precision}", "--samples=2"])
        for view in views:
            command = ["render", *view, "--size=160x90", "--backend", backend, "-oa.png", "--counts=a.npy"]
            new.run(*command, *([] if old.unfitted() else new.unfitted()))
            require_same_render(old, new, command, "a.npy", "a.png")
        return f"{len(views)} views have the same counts and pixels, chaotic ones apart"

    check.__name__ = f"scenes_on_{backend}"
    return check


def stored_places(old: Build, new: Build) -> str:
    views = [STYLED, ["--size=33x21"], ["kf-1e50", "--size=40x30", "--palette=ember"]]
    for view in views:
        old.run("render", *view, "-o", "stored.png")
        new.run("render", old.folder / "stored.png", "-o", "stored.png")
        require_same_render(old, new, ["render", *view, "-o", "stored.png"], "stored.png")
        for name in ("stored.kfr", "stored.f3.toml"):
            old.run("render", "stored.png", "--save-location", name)
            read = [build.report("render", old.folder / name, "-o", "a.png")["view"] for build in (old, new)]
            require(read[0].items() <= read[1].items(), f"{name} opens as another view")
    return f"{len(views)} PNGs, each also as .kfr and .f3.toml"


def bookmarks(old: Build, new: Build) -> str:
    name = "warpbrot/bookmarks.json"
    for view in (STYLED, ["kf-1e14", "--size=40x30"]):
        old.replay("key b\nsettle\n", *view)
    shutil.copytree(old.folder / "warpbrot", new.folder / "warpbrot")
    # Adding one reads them all and writes them back.
    new.replay("key b\nsettle\n", "--size=40x30")
    before, after = (json.loads((build.folder / name).read_text())["bookmarks"] for build in (old, new))
    require(len(before) == 2 and len(after) == 3, f"{len(before)} bookmarks and one more made {len(after)}")
    for was, now in zip(before, after, strict=False):
        was["location"].pop("format")
        require(was["name"] == now["name"], f"the bookmark {was['name']} was renamed")
        require(was["location"].items() <= now["location"].items(), f"the bookmark {was['name']} has changed")
    return f"{len(before)} survive being read and written"


def half_finished_work(old: Build, new: Build) -> str:
    posters = [STYLED, ["kf-1e14", "--size=96x64"]]
    for name, text in MISREAD_FILES.items():
        (old.folder / name).write_text(text)
        posters.append([str(old.folder / name), "--size=96x64"])
    for view in posters:
        poster = ["render", *view, "--backend=cpu", "--counts=poster.npy", "-o", "poster.png"]
        old.run(*poster, "--shard=0/2", "--work", new.folder / "poster.png.work")
        new.run(*poster, "--shard=1/2")
        new.run(*poster, "--assemble")  # fails unless the release's strips are accepted
        require_same_render(old, new, poster, "poster.png", "poster.npy")
    deep = ["kf-1e14", "--from-zoom=1e11"]
    films = [
        [*deep, "--exact", "--frames=4"],
        [*deep, "--frames=60", "--turn=30", "--ease=in", "--samples=4"],
        [str(old.folder / "preset.kfr"), "--frames=4"],
    ]
    for number, motion in enumerate(films):
        film = ["animate", *motion, "--size=32x18", "--backend=cpu"]
        frames = f"film-{number}/"
        begun = old.report(*film, "--shard=0/2", "-o", f"{new.folder}/{frames}")
        ended = new.report(*film, "-o", frames)
        require(
            0 < ended["frames_made"] == ended["frames"] - begun["frames_made"], "kept frames were not used"
        )
        old.run(*film, "-o", frames)
        for frame in sorted((old.folder / frames).glob("*.png")):
            require_same(old, new, frames + frame.name, [*film, "-o", frames], picture(frame)[1])
    return f"{len(posters)} posters and {len(films)} films end as the release would have ended them"


CHECKS = [
    commands_and_flags,
    json_keys,
    replays,
    exported_functions,
    library_settings,
    scenes_on("cpu"),
    scenes_on("cuda"),
    stored_places,
    bookmarks,
    half_finished_work,
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("--headers", nargs=2, type=Path, default=[None, None], help="their include folders")
    parser.add_argument("--only", nargs="+", choices=[check.__name__ for check in CHECKS])
    arguments = parser.parse_args()

    tally = {"passed": 0, "failed": 0, "skipped": 0}
    for check in CHECKS:
        if arguments.only and check.__name__ not in arguments.only:
            continue
        with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
            old = Build(arguments.old.resolve(), arguments.headers[0], Path(first))
            new = Build(arguments.new.resolve(), arguments.headers[1], Path(second))
            try:
                result, detail = "passed", check(old, new)
            except Broken as cause:
                result, detail = "failed", str(cause)
            except Skipped as cause:
                result, detail = "skipped", str(cause)
        tally[result] += 1
        print(f"{result:<8}{check.__name__.replace('_', ' ')}: {detail}", flush=True)
    print(", ".join(f"{count} {result}" for result, count in tally.items()))
    return 1 if tally["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
