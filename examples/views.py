"""Make four views of one made-up wall in the folder `views`, and a fifth to compress."""

from pathlib import Path

import numpy as np
from PIL import Image


def view(number, size=(160, 120)):
    """The camera moves and turns a little from each view to the next, and has its own noise."""
    paint = np.random.default_rng(0)
    coats = [paint.integers(0, 256, (side, side, 3), np.uint8) for side in (8, 40, 160)]
    wall = np.mean([Image.fromarray(coat).resize((320, 320)) for coat in coats], axis=0)
    turned = Image.fromarray(wall.astype(np.uint8)).rotate(2 * number, Image.Resampling.BICUBIC)
    seen = turned.crop((60 + 5 * number, 90, 60 + 5 * number + size[0], 90 + size[1]))
    noise = np.random.default_rng(number).normal(0, 0.7, (*size[::-1], 3))
    return Image.fromarray((np.asarray(seen) + noise).clip(0, 255).astype(np.uint8))


if __name__ == "__main__":
    Path("views").mkdir(exist_ok=True)
    for number in range(1, 5):
        view(number).save(f"views/{number}.png")
    view(5).save("photo.png")
