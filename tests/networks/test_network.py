"""The networks as they are run, against torch, pytorch-crf and brute force."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest

from newwords.segmenters import corrector, decoder
from newwords.segmenters.bilstm import tag_lattice
from newwords.segmenters.network import Network
from newwords.store import StoredModel
from newwords.text.batch import Batch
from newwords.text.strings import Strings
from newwords.text.units import BREAK, CUT, FREE, JOIN

torch = pytest.importorskip("torch")
from newwords_training.network import ILLEGAL, Tagger, equal_batches, untrained_network, with_ngrams  # noqa: E402

TAG_OF_CUTS = {(1, 0): decoder.B, (0, 0): decoder.M, (0, 1): decoder.E, (1, 1): decoder.S}


def random_network(gru, random):
    network = untrained_network(Strings.of(list("甲乙丙丁")), random.normal(size=(20, 16)), 24, 3, gru, 0)
    weights = {name: random.normal(0, 0.3, w.shape).astype(np.float32) for name, w in network.weights.items()}
    return replace(network, weights=weights)


def random_gaps(random):
    return np.array([BREAK, *random.choice([JOIN, FREE, CUT, BREAK], 9, p=[0.1, 0.65, 0.1, 0.15]), BREAK], np.uint8)


def stretches(gaps):
    return pairwise(np.flatnonzero(gaps == BREAK))


def assert_decodes_like(lattice, gaps, score):
    """`score` takes the cuts of a whole path, and the two ends of a stretch."""
    paths = np.array(list(product(*({JOIN: [0], FREE: [0, 1]}.get(gap, [1]) for gap in gaps))))
    weights = np.exp([sum(score(cuts, *ends) for ends in stretches(gaps)) for cuts in paths])
    assert decoder.best_cuts(lattice, gaps).tolist() == paths[weights.argmax()].tolist()
    expected = weights @ paths / weights.sum()
    assert decoder.marginals(lattice, gaps)[:, decoder.CUT_HERE] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("gru", [True, False])
def test_emissions_are_torchs_and_do_not_depend_on_the_batch(gru):
    random = np.random.default_rng(0)
    stored = StoredModel({}, random_network(gru, random).to_files())
    network, gaps = Network.from_model(stored, 16, 3), Batch(["甲" * size for size in (1, 7, 200, 2)]).gaps
    rows = random.integers(21, size=(len(gaps) - 1, 3)).astype(np.uint32)
    together, tagger = network.emissions(rows, gaps), Tagger.of(network, np.arange(21))
    for start, end in stretches(gaps):
        expected = tagger(torch.tensor(rows[start:end, None].astype(int)))[:, 0].detach().numpy()
        assert together[start:end] == pytest.approx(expected, abs=2e-3)
        assert np.array_equal(together[start:end], network.emissions(rows[start:end], gaps[start : end + 1]))


@pytest.mark.parametrize("seed", range(20))
def test_the_lattice_of_tags_scores_paths_as_their_chain_does(seed):
    random = np.random.default_rng(seed)
    gaps, emissions, moves = random_gaps(random), *np.split(random.normal(size=(14, 4)).astype(np.float32), [10])

    def score(cuts, start, end):
        tags = [TAG_OF_CUTS[pair] for pair in pairwise(cuts[start : end + 1])]
        return emissions[range(start, end), tags].sum() + moves[tags[:-1], tags[1:]].sum()

    assert_decodes_like(tag_lattice(emissions, moves, gaps), gaps, score)


@pytest.mark.parametrize("seed", range(20))
def test_the_lattice_of_actions_scores_paths_as_their_chain_does(seed):
    random = np.random.default_rng(seed)
    gaps, emissions, moves = random_gaps(random), *np.split(random.normal(size=(13, 3)).astype(np.float32), [10])
    first = corrector.settled(random.random(11) < 0.5, gaps)

    def score(cuts, start, end):
        actions = ["UID".index("U" if cuts[i] == first[i] else "I" if cuts[i] else "D") for i in range(start, end)]
        return emissions[range(start, end), actions].sum() + moves[actions[:-1], actions[1:]].sum()

    assert_decodes_like(corrector.action_lattice(emissions, moves, first, gaps), gaps, score)


def test_on_certain_labels_the_loss_is_pytorch_crfs():
    random = np.random.default_rng(0)
    tagger = Tagger.of(random_network(True, random), np.arange(21))
    tagger.crf.start_transitions.zero_(), tagger.crf.end_transitions.zero_()
    emissions, tags = torch.tensor(random.normal(size=(6, 4, 3)), dtype=torch.float32), torch.tensor([[0, 1, 1, 0]] * 6)
    emissions[2, :, 2] = ILLEGAL
    expected = -tagger.crf(emissions, tags, torch.ones(6, 4, dtype=torch.bool))
    assert tagger.loss(emissions, torch.eye(3)[tags]).item() == pytest.approx(expected.item(), rel=1e-5)


def test_new_ngrams_get_rows_and_the_old_keep_theirs():
    network, batch = random_network(True, np.random.default_rng(0)), Batch(["乙戊乙戊己", "乙", "戊"])
    grown = with_ngrams(network, batch.codes, (2, 2))
    names = ["", *grown.ngrams.tolist()]
    found = [[names[row] for row in rows] for rows in grown.ngram_rows(batch.codes, batch.gaps)]
    assert ["+".join(found[i]) for i in (0, 1, 2, 4, 8)] == ["乙+", "戊+乙戊", "乙+", "+", "戊+"]
    added = range(network.first_other_row, grown.first_other_row)
    assert np.array_equal(np.delete(grown.embeddings, added, 0), network.embeddings)
    assert not grown.embeddings[added].any()


def test_batches_stay_inside_stretches_and_reach_nearly_all_the_text():
    random = np.random.default_rng(0)
    gaps = Batch(["甲" * size for size in (*random.integers(2, 60, 400), 700)]).gaps
    batches = list(equal_batches(gaps, 256, random))
    assert all((np.diff(places, axis=0) == 1).all() and (gaps[places[1:]] != BREAK).all() for places in batches)
    seen = np.concatenate([places.ravel() for places in batches])
    assert max(places.size for places in batches) <= 256
    assert len(set(seen)) == len(seen) > 0.95 * (len(gaps) - 402)
