"""Brown clustering: classes that keep the most mutual information between neighbours, in a binary tree."""

import numpy as np

from newwords.progress import track

EXCHANGE_ROUNDS = 4


def _xlogx(counts: np.ndarray) -> np.ndarray:
    return counts * np.log(np.maximum(counts, 1))


def _growth(counts: np.ndarray, added: np.ndarray) -> np.ndarray:
    return _xlogx(counts + added) - _xlogx(counts)


def _exchange(sequence: np.ndarray, size: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each item's class, and the classes' bigram counts. Moves one item at a time to where it gains most,
    which is far quicker than merging from single items."""
    from scipy.sparse import coo_array

    valid = (sequence[:-1] >= 0) & (sequence[1:] >= 0)
    pairs = coo_array((np.ones(valid.sum()), (sequence[:-1][valid], sequence[1:][valid])), (size, size)).tocsr()
    doubled = pairs.diagonal()
    pairs.setdiag(0)
    classes = np.minimum(np.arange(size), count - 1)
    listed, bigrams = pairs.tocoo(), np.zeros((count, count))
    np.add.at(bigrams, (classes[listed.row], classes[listed.col]), listed.data)
    np.add.at(bigrams, (classes, classes), doubled)
    sides = (pairs, pairs.T.tocsr())
    for item in track(list(range(size)) * EXCHANGE_ROUNDS, "Brown classes", size * EXCHANGE_ROUNDS):
        spans = [slice(side.indptr[item], side.indptr[item + 1]) for side in sides]
        after, before = (
            np.bincount(classes[s.indices[k]], s.data[k], count) for s, k in zip(sides, spans, strict=True)
        )
        _move(bigrams, classes[item], -after, -before, -doubled[item])
        gain = _growth(bigrams[:, after > 0], after[after > 0]).sum(1)
        gain += _growth(bigrams[before > 0], before[before > 0, None]).sum(0)
        own = bigrams.diagonal()
        gain += _growth(own, after + before + doubled[item]) - _growth(own, after) - _growth(own, before)
        # The item's pairs with the class that it joins are in neither total yet, and those with others are in one.
        gain -= _growth(bigrams.sum(1) + before, after.sum() + doubled[item])
        gain -= _growth(bigrams.sum(0) + after, before.sum() + doubled[item])
        classes[item] = gain.argmax()
        _move(bigrams, classes[item], after, before, doubled[item])
    return classes, bigrams


def _move(bigrams: np.ndarray, group: int, after: np.ndarray, before: np.ndarray, doubled: float) -> None:
    bigrams[group] += after
    bigrams[:, group] += before
    bigrams[group, group] += doubled


def merge_gains(bigrams: np.ndarray) -> np.ndarray:
    """For each two classes, the change in (unnormalised) mutual information if they were one."""
    own = bigrams.diagonal()

    def pooled(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return _growth(a, b) - _xlogx(b)

    gains = np.zeros(bigrams.shape)
    for counts in (bigrams, bigrams.T):
        gains += np.array([pooled(row, counts).sum(1) for row in counts])
        gains -= pooled(own[:, None], counts.T) + pooled(counts, own)  # The four cells among the two come below.
        gains -= pooled(counts.sum(1)[:, None], counts.sum(1))
    cells = np.broadcast_arrays(own[:, None], own, bigrams, bigrams.T)
    gains += _xlogx(np.sum(cells, 0)) - _xlogx(np.array(cells)).sum(0)
    np.fill_diagonal(gains, -np.inf)
    return gains


def brown_paths(sequence: np.ndarray, size: int, count: int) -> list[str]:
    """The bit string of each of `size` items, numbered from the commonest. In `sequence`, -1 is any other item."""
    count = min(count, size)
    classes, bigrams = _exchange(sequence, size, count)
    paths, members = [""] * count, [[group] for group in range(count)]
    while len(members) > 1:
        first, second = sorted(divmod(int(merge_gains(bigrams).argmax()), len(members)))
        for bit, side in (("0", first), ("1", second)):
            for group in members[side]:
                paths[group] = bit + paths[group]
        members[first] += members.pop(second)
        bigrams[first] += bigrams[second]
        bigrams[:, first] += bigrams[:, second]
        bigrams = np.delete(np.delete(bigrams, second, 0), second, 1)
    return [paths[group] for group in classes]
