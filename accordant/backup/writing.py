"""Writes a backup a piece at a time, from one snapshot of the database."""

import json
from collections.abc import Callable, Iterator
from typing import IO

from django.db.models import Model

from accordant import __version__
from accordant.backup.format import MANIFEST, Listed, Manifest, as_text, columns_of, selected, tables_after
from accordant.backup.sequences import last_id
from accordant.schema import applied_migrations
from common.snapshots import snapshot
from exchange.exporting.zips import File, zipped

ROWS_A_READ = 50

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=as_text).encode


def write_backup(output: IO[bytes], progress: Callable[..., None] = lambda *_: None) -> Manifest:
    with snapshot():
        manifest = Manifest(release=__version__, migrations=sorted(applied_migrations()), tables={})
        output.writelines(zipped(_files(manifest, progress)))
    return manifest


def _files(manifest: Manifest, progress: Callable[..., None]) -> Iterator[File]:
    tables = tables_after(manifest.migrations)
    for done, (table, model) in enumerate(tables.items()):
        progress(done / len(tables), table)
        manifest.tables[table] = Listed(columns=list(columns_of(model)), rows=0, last_id=last_id(model))
        yield f"{table}.jsonl", _lines(model, manifest.tables[table])
    yield MANIFEST, manifest.model_dump_json(indent=1)


def _lines(model: type[Model], listed: Listed) -> Iterator[str]:
    rows = model._base_manager.order_by("pk").values_list(*map(selected, columns_of(model).values()))
    for row in rows.iterator(ROWS_A_READ):
        listed.rows += 1
        yield _encode(row) + "\n"
