"""Finding what the installed plugins offer. The built-in ones arrive the same way."""

import pkgutil
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from typing import Any

import pluggy

from newwords.errors import NewwordsError
from newwords.hookspecs import Hooks
from newwords.progress import log

ROLES = ("miners", "engines", "trainers", "model_loaders", "exporters")


@dataclass(frozen=True)
class Deferred:
    """A callable named as ``module:attribute`` and imported when first called, so that listing plugins stays quick."""

    target: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return pkgutil.resolve_name(self.target)(*args, **kwargs)


@dataclass(frozen=True)
class Plugin:
    name: str
    distribution: str
    offers: dict[str, dict[str, Any]]
    error: str = ""


def _offers(module: object) -> dict[str, dict[str, Any]]:
    # A manager for each plugin, so that any failure is known to be that plugin's.
    manager = pluggy.PluginManager("newwords")
    manager.add_hookspecs(Hooks)
    manager.register(module)
    manager.check_pending()
    return {role: dict(result) for role in ROLES for result in getattr(manager.hook, f"newwords_{role}")()}


@cache
def installed() -> tuple[Plugin, ...]:
    """Every plugin, ours first, so that a stranger's cannot take over a built-in name."""
    plugins = []
    for entry in entry_points(group="newwords"):
        distribution = entry.dist.name if entry.dist else ""
        try:
            plugins.append(Plugin(entry.name, distribution, _offers(entry.load())))
        except (Exception, SystemExit) as error:
            reason = " ".join(f"{type(error).__name__}: {error}".split())
            log.warning("The plugin %s is broken and was skipped (%s).", entry.name, reason)
            plugins.append(Plugin(entry.name, distribution, {}, reason))
    return tuple(sorted(plugins, key=lambda plugin: (plugin.distribution != "newwords", plugin.name)))


def find(role: str, name: str) -> Any:
    offered = {key: value for plugin in reversed(installed()) for key, value in plugin.offers.get(role, {}).items()}
    if name not in offered:
        noun = role.removesuffix("s").replace("_", " ")
        raise NewwordsError(f"there is no {noun} named {name!r}: choose from {', '.join(sorted(offered))}")
    return offered[name]
