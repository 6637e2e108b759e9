"""Parquet, a few rows at a time."""

from collections.abc import Iterator

from sumcurve.corpora import limits
from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.tables.row import Expected, Row, refuse_repeats
from summarizers.errors import InputError

_BATCH_ROWS = 128
_BUFFER_BYTES = 1 << 20


class DamagedFile(InputError):
    """No option would make it readable."""


def parquet_rows(file: Node, expected: Expected) -> Iterator[Row]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(file.path, buffer_size=_BUFFER_BYTES, pre_buffer=False) as table:
            refuse_repeats(table.schema_arrow.names, file.label)
            if not file.owner.streaming:
                groups = map(table.metadata.row_group, range(table.num_row_groups))
                limits.UNPACKED_BYTES.check(sum(g.total_byte_size for g in groups), file.label)
            batches = table.iter_batches(_BATCH_ROWS, use_threads=False)
            records = (record for batch in batches for record in batch.to_pylist())
            for number, record in enumerate(records, 1):
                yield Row(f"{file.label}, row {number}", record)
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        reason = " ".join(str(error).split()).rstrip(".")
        raise DamagedFile(f"{file.label} cannot be read as Parquet: {reason}.") from error
