"""Looks into, or changes, a stored SQLite file."""

import sqlite3
from contextlib import closing


def sql(file, statement):
    with closing(sqlite3.connect(file)) as db, db:
        return db.execute(statement).fetchall()
