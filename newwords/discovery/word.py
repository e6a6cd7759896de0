"""A row of a word list."""

from dataclasses import dataclass, field

# Teaching a model words that are less likely than this does as much harm as good.
LIKELY = 0.5
# A word that the model mostly splits changes many more cuts, and so does more harm when it is wrong.
LIKELY_AGAINST_MODEL = 0.65


@dataclass(slots=True)
class Word:
    """A discovered word, or an entry that a user wrote."""

    word: str
    score: float = 1.0
    count: int = 0
    #: "word", or "term" for a compound of several words, which segmenter dictionaries leave out unless accepted.
    kind: str = "word"
    #: The figures behind the score, by name. Every word of one list has the same names.
    evidence: dict[str, float] = field(default_factory=dict)
    #: How stock jieba cuts it, as in 饭/搭子.
    jieba: str = ""
    example: str = ""
    #: The user wrote or accepted it, so an exporter must write it or say why it cannot.
    accepted: bool = False
    #: From a user dictionary that gave them.
    frequency: int | None = None
    tag: str | None = None

    @property
    def is_split_by_model(self) -> bool:
        return self.evidence.get("probability", 1) < LIKELY

    @property
    def is_likely(self) -> bool:
        """Whether its score is high enough to teach it to a model."""
        return self.score > (LIKELY_AGAINST_MODEL if self.is_split_by_model else LIKELY)
