"""The hooks that a plugin may implement. Each returns a dictionary from names to what they stand for."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from newwords.counting.engine import Engine
    from newwords.discovery.export import Exporter
    from newwords.discovery.mining import Miner
    from newwords.store import StoredModel

hookspec = pluggy.HookspecMarker("newwords")
hookimpl = pluggy.HookimplMarker("newwords")


class Hooks:
    @hookspec
    def newwords_miners(self) -> "dict[str, Miner]":
        """Ways to find words, for ``discover --method``."""
        raise NotImplementedError

    @hookspec
    def newwords_engines(self) -> "dict[str, Callable[..., Engine]]":
        """Places to run the passes over a corpus, for ``--engine``. Each is called with the source and the options."""
        raise NotImplementedError

    @hookspec
    def newwords_trainers(self) -> dict[str, Callable[..., Any]]:
        """Kinds of model, for ``newwords train``. Each is called with a ``newwords.training.TrainingOptions``."""
        raise NotImplementedError

    @hookspec
    def newwords_model_loaders(self) -> "dict[str, Callable[[StoredModel], Any]]":
        """Loaders by the manifest's ``kind``. Each makes a working model, such as a Segmenter, from a stored one."""
        raise NotImplementedError

    @hookspec
    def newwords_exporters(self) -> "dict[str, Exporter]":
        """Output formats, for ``--format``."""
        raise NotImplementedError
