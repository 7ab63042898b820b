"""Make a gallery of synthetic fingerprints in the folder `gallery`, and two prints to ask about.

Ridges are rings around a core, and each minutia is a twist in their phase.
"""

from pathlib import Path

import numpy as np
from PIL import Image


def impression(finger, touch, side=240, period=9):
    """The same finger is turned, shifted and smudged in another way at each touch."""
    own, chance = np.random.default_rng(finger), np.random.default_rng([finger, touch])
    across = (np.arange(side) - side / 2) * 9 / period
    on_glass = across + 1j * across[:, None]
    skin = on_glass * np.exp(1j * chance.uniform(-0.4, 0.4)) + chance.uniform(-15, 15, 2) @ [1, 1j]
    from_core = skin - own.uniform(-40, 40, 2) @ [1, 1j]
    phase = 2 * np.pi * np.hypot(from_core.real, from_core.imag * own.uniform(0.7, 1)) / 8.5
    for minutia in own.uniform(-120, 120, (45, 2)) @ [1, 1j]:
        phase += own.choice([-1, 1]) * np.angle(skin - minutia)
    ink = (1 + np.cos(phase)) * (np.abs(on_glass) < 110)
    grey = 220 - 80 * ink + chance.normal(0, 12, ink.shape)
    return Image.fromarray(grey.clip(0, 255).astype(np.uint8))


if __name__ == "__main__":
    Path("gallery").mkdir(exist_ok=True)
    for finger, name in enumerate(["thumb", "index", "middle"]):
        for touch in (1, 2):
            impression(finger, touch).save(f"gallery/{name}_{touch}.png")
    impression(1, touch=3).save("known.png")
    impression(9, touch=1).save("stranger.png")
