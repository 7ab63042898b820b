"""From cold to warm, a letter at a time. Which words does every shortest ladder need?"""

import toolkit

WORDS = ["cold", "cord", "card", "ward", "warm", "word", "worm", "corm", "bold", "bald", "wart"]


def moves(word):
    for other in WORDS:
        if sum(a != b for a, b in zip(word, other, strict=True)) == 1:
            yield other, other


ladder = toolkit.explore("cold", moves, lambda word: word == "warm")
places = toolkit.chokepoints(ladder)
print(toolkit.shortest_paths(ladder).count, "ladders, all through:")
print(*places["state"][places["on_every_path"]])
