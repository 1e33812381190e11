"""Calls libwarpbrot through ctypes: draws a view as text, predicts its warp efficiency and adds two arrays.

python3 example.py [PATH/TO/libwarpbrot.so.0]
"""

import ctypes
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_double, c_float, c_int, c_size_t, c_uint64, c_void_p


class WarpbrotError(Exception):
    """Its arguments are the message and the warpbrot_status."""


class Warpbrot:
    def __init__(self, path: str = "libwarpbrot.so.0") -> None:
        self.c = c = ctypes.CDLL(path)
        counts, floats = POINTER(c_uint64), POINTER(c_float)
        c.warpbrot_message.restype = c_char_p
        c.warpbrot_settings_create.argtypes = [POINTER(c_void_p)]
        c.warpbrot_settings_destroy.argtypes = [c_void_p]
        c.warpbrot_settings_destroy.restype = None
        c.warpbrot_settings_set.argtypes = [c_void_p, c_char_p, c_char_p]
        c.warpbrot_render_counts.argtypes = [
            c_void_p,
            c_int,
            c_int,
            counts,
            c_size_t,
            counts,
            c_void_p,
            c_void_p,
        ]
        c.warpbrot_add_arrays.argtypes = [c_void_p, floats, floats, floats, c_size_t]
        c.warpbrot_predict_warp_efficiency.argtypes = [counts, c_size_t, POINTER(c_double)]

    def counts(self, width: int, height: int, **settings: str) -> tuple[list[int], int]:
        """Each pixel's escape count, and the iteration limit. Settings apply in the order given."""
        counts, limit = (c_uint64 * (width * height))(), c_uint64()
        with self._settings(settings) as handle:
            self._check(
                self.c.warpbrot_render_counts(
                    handle, width, height, counts, len(counts), byref(limit), None, None
                )
            )
        return list(counts), limit.value

    def add(self, a: Sequence[float], b: Sequence[float]) -> list[float]:
        if len(a) != len(b):
            raise ValueError("the arrays differ in length")
        array = c_float * len(a)
        sums = array()
        self._check(self.c.warpbrot_add_arrays(None, array(*a), array(*b), sums, len(a)))
        return list(sums)

    def warp_efficiency(self, work: Sequence[int]) -> float:
        array, percent = (c_uint64 * len(work))(*work), c_double()
        self._check(self.c.warpbrot_predict_warp_efficiency(array, len(work), byref(percent)))
        return percent.value

    def _check(self, status: int) -> None:
        if status != 0:
            raise WarpbrotError(self.c.warpbrot_message().decode(errors="replace"), status)

    @contextmanager
    def _settings(self, values: dict[str, str]) -> Iterator[c_void_p]:
        handle = c_void_p()
        self._check(self.c.warpbrot_settings_create(byref(handle)))
        try:
            for name, value in values.items():
                self._check(
                    self.c.warpbrot_settings_set(handle, name.replace("_", "-").encode(), value.encode())
                )
            yield handle
        finally:
            self.c.warpbrot_settings_destroy(handle)


def main() -> None:
    warpbrot = Warpbrot(*sys.argv[1:2])
    width, height = 32, 25
    counts, limit = warpbrot.counts(width, height, place="home", iterations="200")
    for top in range(0, len(counts), width):
        print("".join("##" if count == limit else "  " for count in counts[top : top + width]).rstrip())
    print(f"warp efficiency: {warpbrot.warp_efficiency(counts):.1f}%")
    print("sums:", *(f"{value:g}" for value in warpbrot.add([1, 2, 3], [10, 20, 30])))
    try:
        warpbrot.counts(width, height, zoom="-1")
    except WarpbrotError as error:
        print("refused:", error.args[0])


if __name__ == "__main__":
    main()
