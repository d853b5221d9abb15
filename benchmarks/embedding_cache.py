"""Keeps the benchmarks' embeddings between runs, since they take minutes to compute."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path


class FileCache:
    def __init__(self, path: Path) -> None:
        self.database = sqlite3.connect(path, timeout=60)
        self.database.execute("create table if not exists vectors (key text primary key, vector blob)")

    def get_many(self, keys: Iterable[str]) -> dict[str, bytes]:
        query = "select key, vector from vectors where key = ?"
        return dict(row for key in keys for row in self.database.execute(query, [key]))

    def put_many(self, vectors: dict[str, bytes]) -> None:
        with self.database:
            self.database.executemany("insert or replace into vectors values (?, ?)", vectors.items())
