"""Files and folders, wherever Spark can read them."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO

from pyspark import RDD, SparkContext

from newwords.discovery.options import DiscoveryOptions
from newwords.files.batches import BATCH_SIZE, batched
from newwords.files.corpus import GZIP_RATIO, Corpus
from newwords.files.records import RecordReader, columns_by_file
from newwords_plugins.spark.corpus import SparkCorpus
from newwords_plugins.spark.driver_corpus import sent_from_driver
from newwords_plugins.spark.failures import TaskError
from newwords_plugins.spark.hadoop_files import FileSystems, HadoopFile, read_through_spark
from newwords_plugins.spark.shared_files import SharedFile, read_shared
from newwords_plugins.spark.splitting import SplitReader
from newwords_plugins.spark.tasks import task_count

File = SharedFile | HadoopFile
#: A file that is under this part of a core's work is not worth a look from the driver to see if it can be split.
SMALL_SHARE = 1 / 4


class FileCorpus(SparkCorpus):
    """A path that exists on the driver is read directly, and any other is Hadoop's to find."""

    def __init__(self, context: SparkContext, paths: Sequence[Path], options: DiscoveryOptions) -> None:
        super().__init__(context)
        self._files: list[File] = []
        for path in paths:
            if path.exists():
                found = Corpus(path).paths
                self._files += [SharedFile(str(file), file.absolute(), file.stat().st_size) for file in found]
            else:
                self._files += (remote := FileSystems(context).files(path))
                found = [file.path for file in remote]
            self.paths += found
        self._encoding = options.encoding
        self._columns = columns_by_file([file.name for file in self._files], options.column)
        self._driver_readers = list(map(self._reader, self._files))

    @property
    def size(self) -> int:
        remote = [file for file in self._files if isinstance(file, HadoopFile)]
        shared = Corpus([file.path for file in self._files if isinstance(file, SharedFile)])
        return shared.size + sum(file.size * (GZIP_RATIO if file.codec else 1) for file in remote)

    def lines(self) -> Iterator[str]:
        return self._read(RecordReader.records)

    def batches(self, size: int = BATCH_SIZE) -> Iterator[str]:
        return batched(self._read(RecordReader.pieces), size)

    def _read(self, read: Callable[[RecordReader, IO[bytes]], Iterator[str]]) -> Iterator[str]:
        for file, reader in zip(self._files, self._driver_readers, strict=True):
            with file.open() as stream:
                yield from read(reader, stream)

    def _reader(self, file: File) -> SplitReader:
        return SplitReader(file.name, column=self._columns[file.name], encoding=self._encoding)

    def _load(self) -> tuple[RDD, list[int]]:
        size = sum(file.size for file in self._files)
        share = size // task_count(self.context, size) + 1
        large = SMALL_SHARE * max(share, size / self.context.defaultParallelism) if share < size else size
        plan = [self._planned(file, large) for file in self._files]
        try:
            return self._measured(*self._parts(plan, share))
        except TaskError:
            if not any(splittable for _, _, splittable in plan):
                raise
        # Only a reader that started at the top knows the number of the bad line.
        return self._measured(*self._parts([(file, self._reader(file), False) for file in self._files], share))

    def _planned(self, file: File, large: float) -> tuple[File, SplitReader, bool]:
        """The file, its reader, and whether several tasks may share it."""
        reader = self._reader(file)
        if file.size <= large or (isinstance(file, HadoopFile) and file.codec):
            return file, reader, False
        with file.open() as stream:
            return file, reader, reader.settle(stream)

    def _parts(self, plan: list[tuple[File, SplitReader, bool]], share: int) -> list[RDD]:
        shared = [(file, reader, splittable) for file, reader, splittable in plan if isinstance(file, SharedFile)]
        parts = [read_shared(self.context, shared, share)] if shared else []
        remote: dict[bool, list[tuple[HadoopFile, SplitReader]]] = {}
        for file, reader, splittable in plan:
            if isinstance(file, HadoopFile) and file.is_ignored_by_spark:
                batches = batched(reader.pieces(file.open()))
                parts.append(sent_from_driver(self.context, batches, file.size, self._cleanup))
            elif isinstance(file, HadoopFile):
                remote.setdefault(splittable, []).append((file, reader))
        return parts + [read_through_spark(self.context, files, share, split=split) for split, files in remote.items()]
