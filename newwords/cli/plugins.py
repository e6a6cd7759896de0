import argparse

from newwords.plugins import installed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """There are none."""


def run(options: argparse.Namespace) -> None:
    for plugin in installed():
        print(f"{plugin.name} (from {plugin.distribution})")
        if plugin.error:
            print(f"  broken: {plugin.error}")
        for role, offered in plugin.offers.items():
            print(f"  {role.replace('_', ' ')}: {', '.join(offered)}")
