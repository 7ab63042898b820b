"""Which sums a picture may show, so that no one's own amount can be worked out from it.

A manager's sum is shown only if it takes in three or more posts that no shown sum beneath it has
taken in. The shown sums thereby cut the posts into disjoint groups of three or more, and each sum
is a total of whole groups. Whatever a reader adds or subtracts is a total of whole groups too.

    Ann          below Ann: withheld. Less the sum below Bo, it would be Bo's own amount.
    └─ Bo        below Bo: shown. It takes in Cy, Di and Ed.
       └─ Cy     below Cy: withheld. It takes in only two.
          ├─ Di
          └─ Ed

The choice is made on the whole chart, so it is the same in every picture of one file.
"""

import numpy as np

from toolkit.model import Array
from toolkit.model.forests import by_layer
from toolkit.model.looks import MIN_GROUP


def sums_to_show(parents: Array, has_amount: Array, min_group: int) -> list[bool]:
    """Return, for each post, whether the sum below it may be shown. One more entry, the last, is
    for the sum over everyone."""
    everyone = len(parents)
    if min_group == 1:
        return [True] * (everyone + 1)
    managers = [*np.where(parents < 0, everyone, parents).tolist(), everyone]
    upwards = [*by_layer(parents)[0][::-1].tolist(), everyone]
    own = [*has_amount.astype(int).tolist(), 0]

    def choose(least: int, among: list[bool]) -> tuple[list[bool], list[int]]:
        """Return the chosen sums, and how many posts each sum is the first to take in."""
        chosen, fresh = [False] * len(own), [0] * len(own)
        for post in upwards:
            chosen[post] = among[post] and fresh[post] >= least
            if post != everyone:
                fresh[managers[post]] += own[post] + (0 if chosen[post] else fresh[post])
        return chosen, fresh

    # Every other choice merges or splits the usual groups. Groups that overlapped would let a
    # reader subtract one picture from another that was drawn with a different `min_group`.
    usual, group_sizes = choose(MIN_GROUP, [True] * len(own))
    if min_group >= MIN_GROUP:
        return choose(min_group, usual)[0]
    group_head = [everyone] * len(own)
    for post in reversed(upwards):
        group_head[post] = post if usual[post] else group_head[managers[post]]
    shown, fresh = list(usual), [0] * len(own)
    for post in upwards:
        head = group_head[post]
        leaves_enough = not usual[head] or group_sizes[head] - fresh[post] >= min_group
        if not usual[post] and fresh[post] >= min_group and leaves_enough:
            shown[post] = True
            group_sizes[head] -= fresh[post]
        fresh[managers[post]] += own[post] + (0 if shown[post] else fresh[post])
    return shown
