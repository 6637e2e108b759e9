"""The schema. Append only: a migration that was released never changes.

Each one ends by setting user_version to its own number, which `SCHEMA_VERSION` must equal.
"""

import sqlite3

from sqlite_utils import Database, Migrations

from store.migrations.schema_1 import m001_first_schema
from store.migrations.schema_2 import m002_three_stages
from store.migrations.schema_3 import m003_answers_samples_and_votes

STEPS = [m001_first_schema, m002_three_stages, m003_answers_samples_and_votes]


def migrate(connection: sqlite3.Connection) -> None:
    migrations = Migrations("sumcurve")
    for step in STEPS:
        migrations()(step)
    migrations.apply(Database(connection, execute_plugins=False))
