"""Where the words of a list occur in Docs."""

import numpy as np

from newwords.segmenters.decoder import CUT_HERE
from newwords.segmenters.segmenter import Segmenter
from newwords.segmenters.user_words import SOFT, impose_soft
from newwords.text.characters import fold_codes
from newwords.text.spans import touched_tokens
from newwords.text.strings import Strings, offsets_of
from newwords.text.trie import Trie
from newwords.text.units import CUT, FREE, JOIN
from spacy_newwords.doc_batch import DocBatch


class ListedWords:
    def __init__(self, scores: dict[str, float]) -> None:
        self.scores = scores
        self._trie = Trie.numbered(Strings.of(list(scores)).folded())
        self._scores = np.array([0, *scores.values()], np.float64)

    def occurrences(self, docs: DocBatch, segmenter: Segmenter) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Starts, ends and scores. They are chosen as a user's words are, so 国内卷烟 holds no 内卷."""
        batch = docs.batch
        starts, ends, entries = self._trie.matches(fold_codes(batch.codes), batch.gaps)
        if not len(entries):
            return starts, ends, self._scores[entries]
        events = segmenter.marginals(batch.codes, batch.gaps, docs.cuts)
        # A match that is already a token needs no support from the model.
        first, last = touched_tokens(docs.starts, docs.ends, np.stack([starts, ends]))
        is_token = (last - first == 1) & docs.cuts[starts] & docs.cuts[ends]
        events[starts[is_token], CUT_HERE] = events[ends[is_token], CUT_HERE] = 1
        unsettled = np.full_like(batch.gaps, FREE)
        gaps = unsettled.copy()
        impose_soft(np.stack([starts, ends, np.full_like(starts, SOFT)]), events, unsettled, gaps)
        joins = offsets_of(gaps == JOIN)
        taken = (gaps[starts] == CUT) & (gaps[ends] == CUT) & (joins[ends] - joins[starts] == ends - starts - 1)
        return starts[taken], ends[taken], self._scores[entries[taken]]
