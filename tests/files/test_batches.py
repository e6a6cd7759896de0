import itertools
import random

import pytest

from newwords.errors import NewwordsError
from newwords.files import batches
from newwords.files.batches import batched


def slowly_broken(text, limit):
    lines = []
    for line in text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n"):
        while len(line) > limit:
            places = [i for i in range(1, len(line)) if line[i - 1] in "， " and line[i] in "云原a1"]
            if not places:
                break
            place = max((i for i in places if i <= limit), default=places[0])
            lines.append(line[:place])
            line = line[place:]
        lines.append(line)
    return "".join(line + "\n" for line in lines)


def test_breaks_depend_on_the_line_alone(monkeypatch):
    monkeypatch.setattr(batches, "LINE_LIMIT", 12)
    monkeypatch.setattr(batches, "NEARBY", 3)
    rng = random.Random(0)
    for _ in range(1500):
        walls = rng.choice([0.05, 1])
        text = "".join(rng.choices("云原a1.\u0301， \n\r", [4, 4, 1, 1, 1, 1, walls, walls, 0.2, 0.2], k=150))
        cuts = [0, *sorted(rng.choices(range(150), k=rng.choice([0, 5, 200]))), 150]
        size = rng.choice([1, 7, 40, 1000])
        found = list(batched((text[start:end] for start, end in itertools.pairwise(cuts)), size))
        assert "".join(found) == slowly_broken(text, 12)
        assert all(batch.endswith("\n") and batch[:-1].rfind("\n") + 1 < size for batch in found)
        assert all(len(batch) >= size for batch in found[:-1])


def test_an_endless_line_streams():
    first = next(batched(itertools.repeat("云原生架构，" * 1000)))
    assert len(first) < batches.BATCH_SIZE + 2 * batches.LINE_LIMIT
    assert all(line.endswith("架构，") and len(line) <= batches.LINE_LIMIT for line in first.splitlines())


def test_a_stretch_without_a_break_stays_whole_up_to_the_limit():
    assert list(batched(["云原生" * 100_000, "\n"])) == ["云原生" * 100_000 + "\n"]
    with pytest.raises(NewwordsError, match="20,000,000 characters"):
        next(batched(itertools.repeat("云原生" * 10_000)))


def test_no_text_gives_no_batch():
    assert list(batched(["", ""])) == []
