"""How a candidate is put together: what its parts do elsewhere in the corpus, and what they are in general text."""

from functools import cache

import numpy as np

from newwords.counting.table import Table
from newwords.discovery.mining import Search
from newwords.discovery.occurrences import OccurrenceSums
from newwords.lexicon.entries import CORPUS_SIZE
from newwords.lexicon.jieba_words import jieba_words
from newwords.text.characters import fold_codes
from newwords.text.splits import Splits
from newwords.text.strings import Strings
from newwords.text.trie import union

# By the first letter of jieba's tag: nouns, verbs, adjectives, function words, numerals and measures, directions.
PARTS_OF_SPEECH = (b"n", b"v", b"a", b"dcpur", b"mq", b"f")
SHARES = ("shortest_prefix", "longest_prefix", "longest_suffix", "shortest_suffix", "loosest_split", "loosest_part")
LAST_CHARACTER = 0xFFFF  # jieba's words have none beyond it.


class _PartCounts(OccurrenceSums):
    label = "counting the candidates' parts"


def boundness(table: Table, search: Search) -> dict[str, np.ndarray]:
    """Logs of the share of a part's occurrences that lie in the word. A name keeps its parts; a phrase borrows them."""
    splits = Splits(table.strings)
    parts, places = union(Strings.of([]), Strings.concatenate([splits.prefixes(), splits.suffixes()]))
    counts, long = np.empty(len(parts), np.int64), parts.lengths > 1
    counts[~long] = search.vocabulary.character_counts[parts[~long].codes]
    counts[long] = _PartCounts(parts[long]).run(search.engine)["count"]
    prefix, suffix = np.log(table["count"][splits.owners] / np.maximum(counts[places], 1).reshape(2, -1))
    loosest = [np.minimum.reduceat(shares, splits.firsts) for shares in (prefix + suffix, np.maximum(prefix, suffix))]
    edges = [shares[at] for shares in (prefix, suffix) for at in (splits.firsts, splits.lasts)]
    return dict(zip(SHARES, edges + loosest, strict=True))


@cache
def _character_habits() -> np.ndarray:
    """By character, the logs of how many of jieba's words it starts, ends and starts as a surname; and of its uses."""
    jieba = jieba_words()
    (first, last), lengths = jieba.words.ends(), jieba.words.lengths
    counts = [
        np.bincount(characters, weights, LAST_CHARACTER + 1)
        for characters, weights in (
            (first, lengths > 1),
            (last, lengths > 1),
            (first, (lengths == 3) & (jieba.tags == b"nr")),
            (jieba.words.codes, np.repeat(jieba.frequencies, lengths)),
        )
    ]
    return np.log1p(counts)


def _kind_of(parts: Strings) -> list[np.ndarray]:
    numbers = jieba_words().trie.values(parts.folded())
    tags = np.where(numbers > 0, jieba_words().tags[numbers - 1].astype("S1"), b"x")
    kinds = [np.isin(tags, np.frombuffer(letters, "S1")) for letters in PARTS_OF_SPEECH]
    return [parts.lengths > 1, *kinds]


def general_use(words: Strings, rates: np.ndarray) -> list[np.ndarray]:
    """What jieba's dictionary says of each word's parts. `rates` are the words' counts over the corpus's size."""
    splits = Splits(words)
    prefix, suffix = (
        np.log1p(jieba_words().frequency_of(parts.folded())) for parts in (splits.prefixes(), splits.suffixes())
    )
    columns = [frequencies[at] for frequencies in (prefix, suffix) for at in (splits.firsts, splits.lasts)]
    # The head is the longest known word that it starts with, and the tail the longest that it ends with.
    numbers = np.arange(len(prefix))
    head = np.maximum.reduceat(np.where(prefix > 0, numbers, splits.firsts[splits.owners]), splits.firsts)
    tail = np.minimum.reduceat(np.where(suffix > 0, numbers, splits.lasts[splits.owners]), splits.firsts)
    columns += [prefix[head], *_kind_of(splits.prefixes(head)), suffix[tail], *_kind_of(splits.suffixes(tail))]
    by_chance = prefix[head] + suffix[tail] - 2 * np.log(CORPUS_SIZE)
    columns += [head < tail, head > tail, np.log(rates) - by_chance]
    for characters in map(fold_codes, words.ends()):
        columns += list(_character_habits()[:, np.minimum(characters, LAST_CHARACTER)])
    return columns
