"""An rANS entropy coder with adaptive frequencies."""

from bisect import bisect_right
from collections.abc import Iterator

import numpy as np

from toolkit.model import Array

PRECISION_BITS = 20
SYMBOLS = 256
MIN_STATE = 1 << 32  # the state stays between this and 2**64, and moves 32 bits at a time
PRIOR_WEIGHT = 300  # how many observed symbols the prior distribution counts as


class CorruptDataError(ValueError):
    """The bytes are not what the encoder wrote."""


class Frequencies:
    """Adaptive symbol frequencies, with a row for each context.

    `centres` and `scales` shape each row's prior, and are in sixteenths of a symbol.
    """

    def __init__(self, centres: Array, scales: Array) -> None:
        # The prior is a bell with heavy tails: 1 / (1 + x²/6)³. Counts have 12 fractional bits.
        offsets = 16 * np.arange(SYMBOLS) - centres[:, None]
        width = 6 * scales[:, None] ** 2
        bell = 1 + ((width << 12) // (width + offsets**2)) ** 3
        self._counts = (bell * PRIOR_WEIGHT << 12) // bell.sum(axis=1, keepdims=True)

    def update(self, contexts: Array, symbols: Array) -> None:
        """For each i, count one more `symbols[i]` in the row `contexts[i]`."""
        seen = np.bincount(contexts * SYMBOLS + symbols, minlength=self._counts.size)
        self._counts += seen.reshape(self._counts.shape) << 12

    def cumulative(self) -> Array:
        """Return each context's cumulative frequencies, from 0 to 2**PRECISION_BITS. Every symbol
        has a frequency of at least 1."""
        totals = self._counts.sum(axis=1, keepdims=True)
        frequencies = 1 + self._counts * ((1 << PRECISION_BITS) - SYMBOLS) // totals
        # The likeliest symbol takes what rounding left over.
        frequencies[np.arange(len(frequencies)), frequencies.argmax(axis=1)] += (
            1 << PRECISION_BITS
        ) - frequencies.sum(axis=1)
        return np.pad(np.cumsum(frequencies, axis=1), ((0, 0), (1, 0)))


def encode(batches: list[tuple[Array, Array]]) -> bytes:
    """Return the rANS code of some symbols, given each one's cumulative frequency and frequency.
    rANS is last in, first out, so the symbols are encoded in reverse."""
    state = MIN_STATE
    words = bytearray()
    for starts, frequencies in reversed(batches):
        for start, frequency in zip(starts[::-1].tolist(), frequencies[::-1].tolist(), strict=True):
            if state >> (64 - PRECISION_BITS) >= frequency:
                words += (state & 0xFFFFFFFF).to_bytes(4, "little")
                state >>= 32
            state = (state // frequency << PRECISION_BITS) + state % frequency + start
    return bytes((words + state.to_bytes(8, "little"))[::-1])


class Decoder:
    def __init__(self, data: bytes) -> None:
        if len(data) < 8 or len(data) % 4:
            raise CorruptDataError
        self._state = int.from_bytes(data[:8], "big")
        self._words: Iterator[int] = iter(np.frombuffer(data[8:], ">u4").astype(np.uint32).data)

    def read(self, contexts: Array, starts: list[list[int]]) -> Array:
        """Decode a symbol for each of `contexts`. `starts` has their cumulative frequencies."""
        state = self._state
        symbols: list[int] = []
        for row in map(starts.__getitem__, contexts.tolist()):
            slot = state & ((1 << PRECISION_BITS) - 1)
            symbol = bisect_right(row, slot) - 1
            symbols.append(symbol)
            state = (row[symbol + 1] - row[symbol]) * (state >> PRECISION_BITS) + slot - row[symbol]
            if state < MIN_STATE:
                word = next(self._words, None)
                if word is None:
                    raise CorruptDataError
                state = state << 32 | word
        self._state = state
        return np.array(symbols, np.int64)
