"""The compiled copy of jieba's algorithm, and the search over it, against the real jieba."""

from itertools import accumulate, pairwise

import jieba
import numpy as np
import pytest

from jieba_ext import tuning
from jieba_ext.contexts import CUT_FLAG, sample_contexts
from jieba_ext.replica import best_route, block_characters, hmm_table, plain_cuts, rejoin
from newwords.lexicon.jieba_words import jieba_words
from newwords.text.batch import Batch
from newwords.text.characters import decode, encode
from newwords.text.strings import Strings
from newwords.text.trie import VALUE, Trie

AWKWARD = [*"丂丄鿕龘覅太咸很鲜我他的了.%-+#&_aZ09", "3.14", "5%", "a.1", "app", "C++", "B超", "丂丄", "云原生"]


def test_blocks_are_jiebas():
    everything = "".join(map(chr, range(0x110000)))
    assert decode(np.flatnonzero(block_characters())) == "".join(jieba.re_han_default.findall(everything))


def test_cuts_are_jiebas(tokenizer, random_lines):
    added = {"丂丄": 1, "云原生": 50, "app": 1, "太咸": 1}
    for word, frequency in added.items():
        tokenizer.add_word(word, frequency)
    trie = Trie(Strings.concatenate([jieba_words().words, Strings.of(list(added))]))
    trie.table[trie.nodes, VALUE] = [*jieba_words().frequencies, *added.values()]
    for block in jieba.re_han_default.findall("\n".join(random_lines(4000, AWKWARD))):
        codes, size = encode(block), len(block) + 1
        scores, ends, cuts = np.empty(size), np.empty(size, np.int64), np.empty(size, np.uint8)
        best_route(trie.table, np.log(tokenizer.total), codes, scores, ends)
        plain_cuts(codes, ends, cuts)
        assert [block[a:b] for a, b in pairwise(np.flatnonzero(cuts))] == tokenizer.lcut(block, HMM=False)
        rejoin(trie.table, hmm_table(), codes, ends, cuts)
        assert [block[a:b] for a, b in pairwise(np.flatnonzero(cuts))] == tokenizer.lcut(block)


def spans(words):
    return set(pairwise(accumulate(map(len, words), initial=0)))


def cut_batch(sentences):
    batch = Batch(["".join(words) for words in sentences])
    return batch.codes, batch.cuts_of(sentences)


@pytest.mark.parametrize("word", ["大模型", "元宇宙", "内卷", "人设"])
@pytest.mark.parametrize("seed", range(3))
def test_no_frequency_does_better_in_the_real_jieba(tokenizer, word, seed):
    chance = np.random.default_rng(seed)
    sentences = []
    for before, after in zip(
        chance.permutation(list("最国多工好的")), chance.permutation(list("化烟计人上了")), strict=True
    ):
        sentences.append([before, word, after] if chance.random() < 0.6 else [before + word[0], word[1:] + after])

    def quality(frequency):
        tokenizer.FREQ[word] = frequency
        cuts = [(words, tokenizer.lcut("".join(words), HMM=hmm)) for words in sentences for hmm in (False, True)]
        return sum(len(spans(wanted) & spans(got)) - tuning.TOKEN_COST * len(got) for wanted, got in cuts) / 2

    words, stock = Strings.of([word]), jieba_words()
    tuner = tuning.Tuner(Strings.concatenate([stock.words, words]), np.append(stock.frequencies, 0))
    choices = tuning.Choices(np.ones(1), np.array([tuning.ALWAYS]), np.zeros(1, np.int64))
    tuner.tune(words, choices, sample_contexts(words, [cut_batch(sentences)], 100))
    chosen, floor = tuner.frequencies(words)[0], int(tokenizer.suggest_freq(word) * tuning.MARGIN) + 1
    tokenizer.add_word(word, 1)
    for other in np.geomspace(floor, tuning.HIGHEST_THRESHOLD, 40):
        assert quality(chosen) + tuning.PULL * (np.log(other / chosen) + 0.2) >= quality(int(other)) - 1e-9


def test_contexts_are_bounded_and_chosen_by_content(monkeypatch):
    monkeypatch.setattr("jieba_ext.contexts.LEAST_ROOM", 8)
    sentences = [[chr(0x4E00 + i), "云原生", "很", "火"] for i in range(300)] + [["，", "饭搭子", "！"]] * 5
    words = Strings.of(["饭搭子", "不出现", "云原生"])

    def sampled(sentences, size):
        batches = (cut_batch(sentences[i : i + size]) for i in range(0, len(sentences), size))
        contexts = sample_contexts(words, batches, 6)
        texts = Strings(contexts.texts.codes % CUT_FLAG, contexts.texts.offsets).tolist()
        return list(zip(contexts.owners.tolist(), contexts.starts.tolist(), texts, strict=True))

    whole = sampled(sentences, 1000)
    assert whole == sampled(sentences[::-1], 7)
    assert whole[0] == (0, 0, "饭搭子")
    assert [(owner, start, text[1:]) for owner, start, text in whole[1:]] == [(2, 1, "云原生很火")] * 6
