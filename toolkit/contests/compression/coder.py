"""Symbols to bytes and back, by rANS with frequencies that are learnt on the way."""

from bisect import bisect_right
from collections.abc import Iterator

import numpy as np

from toolkit.model import Array

BITS = 20
SYMBOLS = 256
LOWEST = 1 << 32  # the state stays between this and 2**64, and moves 32 bits at a time
PRIOR = 300  # symbols that the first guess at the frequencies counts as


class DamageError(ValueError):
    """The bytes are not what the encoder wrote."""


class Frequencies:
    """A row for each context. `centres` and `spreads` are in sixteenths of a symbol."""

    def __init__(self, centres: Array, spreads: Array) -> None:
        # The first guess is a bell with heavy tails: 1 / (1 + x²/6)³.
        off = 16 * np.arange(SYMBOLS) - centres[:, None]
        width = 6 * spreads[:, None] ** 2
        bell = 1 + ((width << 12) // (width + off**2)) ** 3
        self._counts = (bell * PRIOR << 12) // bell.sum(axis=1, keepdims=True)

    def learn(self, contexts: Array, symbols: Array) -> None:
        seen = np.bincount(contexts * SYMBOLS + symbols, minlength=self._counts.size)
        self._counts += seen.reshape(self._counts.shape) << 12

    def starts(self) -> Array:
        """Return where each symbol's share of 2**BITS begins, and then the end. Every symbol has
        one."""
        totals = self._counts.sum(axis=1, keepdims=True)
        shares = 1 + self._counts * ((1 << BITS) - SYMBOLS) // totals
        shares[np.arange(len(shares)), shares.argmax(axis=1)] += (1 << BITS) - shares.sum(axis=1)
        return np.pad(np.cumsum(shares, axis=1), ((0, 0), (1, 0)))


def encoded(batches: list[tuple[Array, Array]]) -> bytes:
    """Return the bytes for some symbols, given each one's start and share. The last is written
    first, so that it is read last."""
    state = LOWEST
    words = bytearray()
    for starts, shares in reversed(batches):
        for start, share in zip(starts[::-1].tolist(), shares[::-1].tolist(), strict=True):
            if state >> (64 - BITS) >= share:
                words += (state & 0xFFFFFFFF).to_bytes(4, "little")
                state >>= 32
            state = (state // share << BITS) + state % share + start
    return bytes((words + state.to_bytes(8, "little"))[::-1])


class Decoder:
    def __init__(self, data: bytes) -> None:
        if len(data) < 8 or len(data) % 4:
            raise DamageError
        self._state = int.from_bytes(data[:8], "big")
        self._words: Iterator[int] = iter(np.frombuffer(data[8:], ">u4").astype(np.uint32).data)

    def read(self, contexts: Array, starts: list[list[int]]) -> Array:
        state = self._state
        symbols: list[int] = []
        for row in map(starts.__getitem__, contexts.tolist()):
            slot = state & ((1 << BITS) - 1)
            symbol = bisect_right(row, slot) - 1
            symbols.append(symbol)
            state = (row[symbol + 1] - row[symbol]) * (state >> BITS) + slot - row[symbol]
            if state < LOWEST:
                word = next(self._words, None)
                if word is None:
                    raise DamageError
                state = state << 32 | word
        self._state = state
        return np.array(symbols, np.int64)
