"""Models on disk: a folder with a JSON manifest beside arrays. Loading one runs none of its code."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from newwords import plugins
from newwords.errors import NewwordsError, checked_path
from newwords.files.output import FORMAT_KEY, MANIFEST, MODEL_FORMAT, output_folder, previous_model

SHIPPED = Path(__file__).with_name("models")


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{MANIFEST}"))


def model_folder(name_or_folder: str | Path) -> Path:
    """Of a shipped model's name, or a folder. Write ./modern for a folder that has a shipped model's name."""
    folder = checked_path(name_or_folder, "a model's name or folder")
    if name_or_folder in shipped_names():
        return SHIPPED / folder
    if (folder / MANIFEST).is_file():
        return folder
    if (previous := previous_model(folder)).is_dir():
        raise NewwordsError(f"{folder} was being replaced when a run was killed: rename {previous} to it")
    choices = ", ".join(shipped_names())
    raise NewwordsError(f"{name_or_folder} is not a model: give a folder with a {MANIFEST}, or one of {choices}")


def pack_arrays(arrays: Mapping[str, np.ndarray]) -> bytes:
    """An .npz file without timestamps, so that equal models are equal bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in arrays.items():
            content = io.BytesIO()
            np.save(content, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), content.getvalue(), zipfile.ZIP_DEFLATED, 4)
    return buffer.getvalue()


def _parse_manifest(manifest_text: bytes, source: str) -> tuple[dict[str, Any], dict[str, int]]:
    """What the loader is told, and the checksum of each file."""
    try:
        manifest = json.loads(manifest_text)
        version = manifest.pop(FORMAT_KEY)
        newer = version > MODEL_FORMAT
        checksums = {} if newer else dict(manifest.pop("files").items())
        sound = newer or (isinstance(manifest["kind"], str) and all(Path(name).name == name for name in checksums))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        sound = False
    if not sound:
        raise NewwordsError(f"{source}: {MANIFEST} is damaged or is not a newwords manifest; copy the model again")
    if newer:
        raise NewwordsError(
            f"{source} has model format {version}, and this newwords reads {MODEL_FORMAT}: upgrade newwords"
        )
    return manifest, checksums


@dataclass(frozen=True)
class StoredModel:
    """A model's folder, in memory."""

    #: Holds "kind", which picks the loader, and whatever else that loader needs.
    manifest: dict[str, Any]
    files: dict[str, bytes]
    source: str = "the model"

    @classmethod
    def read(cls, name_or_folder: str | Path) -> "StoredModel":
        return cls._checked(model_folder(name_or_folder), str(name_or_folder))

    @classmethod
    def from_bytes(cls, content: bytes) -> "StoredModel":
        try:
            return cls._checked(zipfile.Path(io.BytesIO(content)), "the saved model")
        except NewwordsError:
            raise
        except (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError) as error:
            raise NewwordsError(f"the saved model is damaged ({error!r}): save or copy it again") from error

    @classmethod
    def _checked(cls, folder: Path | zipfile.Path, source: str) -> "StoredModel":
        manifest, checksums = _parse_manifest((folder / MANIFEST).read_bytes(), source)
        files = {name: (folder / name).read_bytes() for name in checksums if name and (folder / name).is_file()}
        for name, checksum in checksums.items():
            if name not in files or zlib.crc32(files[name]) != checksum:
                raise NewwordsError(f"{source}: {name} is missing, cut short or changed; copy the model again")
        return cls(manifest, files, source)

    def _contents(self) -> dict[str, bytes]:
        checksums = {name: zlib.crc32(content) for name, content in self.files.items()}
        manifest = {FORMAT_KEY: MODEL_FORMAT, **self.manifest, "files": checksums}
        return {**self.files, MANIFEST: (json.dumps(manifest, ensure_ascii=False, indent=2) + "\n").encode()}

    def write_into(self, folder: Path) -> None:
        """For a folder that the caller is filling; `save` replaces one safely."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in self._contents().items():
            (folder / name).write_bytes(content)

    def save(self, folder: str | Path) -> None:
        with output_folder(folder) as scratch:
            self.write_into(scratch)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in self._contents().items():
                archive.writestr(zipfile.ZipInfo(name), content)
        return buffer.getvalue()

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        with np.load(io.BytesIO(self.files[name]), allow_pickle=False) as archive:
            return dict(archive)

    def open(self) -> Any:
        """The working model, from the loader that some plugin offers for this kind."""
        loader = plugins.find("model_loaders", self.manifest["kind"])
        try:
            return loader(self)
        except NewwordsError:
            raise
        except (KeyError, ValueError, TypeError, zipfile.BadZipFile) as error:
            raise NewwordsError(f"{self.source} is not a whole {self.manifest['kind']} model ({error!r})") from error
