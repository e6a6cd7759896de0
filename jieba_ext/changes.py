"""Changes to a real jieba.Tokenizer that can be taken back, leaving whatever its owner has done since."""

from itertools import islice
from typing import Any

from jieba_ext.tagging import dictionary_tags, tag_tables


def _add_prefixes(frequencies: dict[str, int], word: str) -> None:
    for end in range(1, len(word)):
        frequencies.setdefault(word[:end], 0)


class Changes:
    """Unlike `add_word` and `del_word`, it keeps `total` true and never touches what all tokenizers share."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._table: dict[str, int] = tokenizer.FREQ
        self._size = len(self._table)
        self._added = 0
        self._frequencies: dict[str, tuple[int, int]] = {}  # Before and after.
        self._tags: dict[str, tuple[str | None, str | None, str]] = {}  # Pending before, in effect before, after.
        self._new_keys: set[str] = set()

    @property
    def discarded(self) -> bool:
        """Whether `set_dictionary` has since replaced what was changed."""
        return self._tokenizer.FREQ is not self._table

    def set_frequency(self, word: str, frequency: int) -> None:
        before, size = self._table.get(word, 0), len(self._table)
        self._frequencies[word] = before, frequency
        self._table[word] = frequency
        if len(self._table) > size:
            _add_prefixes(self._table, word)
            self._new_keys.update(islice(reversed(self._table), len(self._table) - size))
        self._added += frequency - before
        self._tokenizer.total += frequency - before

    def set_tags(self, tags: dict[str, str | None], default: str) -> None:
        """After the frequencies. A word whose tag is None gets `default` unless it has a tag."""
        pending, tables = self._tokenizer.user_word_tag_tab, tag_tables(self._tokenizer)
        is_old = any(self._frequencies.get(word, (1,))[0] for word in tags)
        known = tables[0] if tables else dictionary_tags(self._tokenizer) if is_old else {}
        for word, given in tags.items():
            current = pending.get(word) or known.get(word)
            if (tag := given or current or default) != current:
                self._tags[word] = pending.get(word), known.get(word), tag
                for table in (pending, *tables):
                    table[word] = tag

    def revert(self) -> set[str]:
        """Returns the words that the owner has changed since, which stay as they are."""
        self._revert_tags()
        if self.discarded:
            return set()
        table = self._table
        overridden = {word for word, (_, after) in self._frequencies.items() if table.get(word) != after}
        table.update((word, before) for word, (before, _) in self._frequencies.items() if word not in overridden)
        self._tokenizer.total -= self._added
        # Keys keep their order, so these are ours and those of the owner's later words, which may rest on ours.
        later = list(islice(reversed(table), max(len(table) - self._size, 0)))
        for key in later:
            if key in self._new_keys and not table[key]:
                del table[key]
        for key in later:
            if table.get(key):
                _add_prefixes(table, key)
        return overridden

    def _revert_tags(self) -> None:
        pending = self._tokenizer.user_word_tag_tab
        for table in (pending, *tag_tables(self._tokenizer)) if self._tags else ():
            for word, (was_pending, was_known, tag) in self._tags.items():
                if table.get(word) == tag:
                    del table[word]
                    if before := was_pending if table is pending else was_pending or was_known:
                        table[word] = before
