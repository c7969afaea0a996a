"""Changing a case's database behind the program's back."""

import hashlib
import json
import sqlite3
from contextlib import closing


def sql(case, script):
    with closing(sqlite3.connect(case / "case.sqlite")) as connection:
        connection.executescript(script)


def query(case, text, database="case.sqlite"):
    with closing(sqlite3.connect(case / database)) as connection:
        return connection.execute(text).fetchall()


def tamper(case, script):
    sql(
        case,
        f"DROP TRIGGER IF EXISTS log_no_update; DROP TRIGGER IF EXISTS log_no_delete; {script}",
    )


def reseal(case):
    """What a forger would do: make the hashes agree with the forgery, by the manual's formula."""
    results, previous = dict(query(case, "SELECT entry, json FROM results")), "0" * 64
    with closing(sqlite3.connect(case / "case.sqlite")) as connection, connection:
        for number, time, who, action, summary, data, *_ in query(case, "SELECT * FROM log"):
            if action == "result":
                sha256 = hashlib.sha256(results[number].encode()).hexdigest()
                data = json.dumps(json.loads(data) | {"sha256": sha256})
            row = [number, time, who, action, summary, data, previous]
            previous = hashlib.sha256(json.dumps(row, separators=(",", ":")).encode()).hexdigest()
            connection.execute("REPLACE INTO log VALUES (?,?,?,?,?,?,?,?)", [*row, previous])


def forge_result(case, kind, change, version=None):
    """Change the first stored result of a kind, perhaps as if that version had stored it."""
    entry, text = query(
        case,
        "SELECT entry, json FROM results JOIN log ON entry = number "
        f"WHERE json_extract(data, '$.kind') = '{kind}'",
    )[0]
    result = json.loads(text)
    change(result)
    if version:
        result["versions"]["forensic-gui"] = version
    tamper(case, "")
    with closing(sqlite3.connect(case / "case.sqlite")) as connection, connection:
        connection.execute(
            "UPDATE results SET json = ? WHERE entry = ?", (json.dumps(result), entry)
        )
    reseal(case)
