"""spaCy's side of newwords. Every spaCy pipeline imports this package, so it must stay light."""

from pathlib import Path

#: For `spacy train`.
TRAINING_CONFIG = Path(__file__).with_name("corrector.cfg")
