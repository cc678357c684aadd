"""Look for a text that a parser takes more than linear time over: each piece, repeated, in each frame.

python -m tests.benchmarks.parser_growth [--pairs] [LANGUAGE ...]
"""

import gc
import signal
import sys
from itertools import product
from random import Random
from time import process_time

from tests.support.parsers import LANGUAGES, Language, repeated

_SIZES = (1000, 4000, 16_000, 64_000)
_WORTH_A_LARGER_TRY_SECONDS = 0.002
_PAIRS = 3000
_MOST_SECONDS = 1.5
_MOST_GROWTH = 9
"""Four times the text takes four times as long if the parser is linear, and sixteen if it is quadratic."""


def seconds_for(language: Language, frame: str, piece: str, size: int) -> float:
    filling = repeated(piece, size)
    signal.setitimer(signal.ITIMER_VIRTUAL, _MOST_SECONDS)
    began = process_time()
    try:
        language.try_to_read(frame, filling)
    except KeyboardInterrupt:
        return float("inf")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return process_time() - began


def grows_too_fast(language: Language, frame: str, piece: str) -> bool:
    before = seconds_for(language, frame, piece, _SIZES[0])
    for size in _SIZES[1:]:
        now = seconds_for(language, frame, piece, size)
        if now < _WORTH_A_LARGER_TRY_SECONDS or now < before * _MOST_GROWTH * 0.7:
            return False
        if now > 0.1 and now >= before * _MOST_GROWTH:
            return True
        before = now
    return False


def shapes_of(language: Language, *, in_pairs: bool) -> list[tuple[str, str]]:
    if not in_pairs:
        return list(product(language.frames, language.pieces))
    shapes = list(product(language.frames, map("".join, product(language.pieces, repeat=2))))
    return Random(0).sample(shapes, min(len(shapes), _PAIRS))


def main(arguments: list[str]) -> int:
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)  # which also interrupts a regular expression
    gc.set_threshold(50_000)
    tried = slow = 0
    for name in [name for name in arguments if name in LANGUAGES] or LANGUAGES:
        language = LANGUAGES[name]
        for frame, piece in shapes_of(language, in_pairs="--pairs" in arguments):
            tried += 1
            if grows_too_fast(language, frame, piece):
                slow += 1
                print(f"{name}: {piece!r} in {frame[-50:]!r}", flush=True)
    print(f"{slow} of {tried:,} shapes take more than linear time")
    return bool(slow)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
