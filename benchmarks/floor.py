"""The least that loading could cost: read brat pairs and insert their rows into SQLite.

python floor.py FOLDER DATABASE
"""

# pathlib would make the floor slower, and so flatter the product.
# ruff: noqa: PTH123, PTH208
import os
import sqlite3
import sys


def read(path: str) -> str:
    with open(path, "rb") as file:
        return file.read().decode()


def main(folder: str, database: str) -> None:
    documents, mentions = [], []
    for number, name in enumerate(n[:-4] for n in os.listdir(folder) if n.endswith(".txt")):
        documents.append((number, name, read(f"{folder}/{name}.txt")))
        for line in read(f"{folder}/{name}.ann").split("\n"):
            if line.startswith("T"):
                id_, span, _ = line.split("\t", 2)
                mentions.append((number, id_, *span.split(" ", 1)))
    with sqlite3.connect(database) as connection:
        connection.execute("CREATE TABLE document (id INTEGER PRIMARY KEY, name, text)")
        connection.execute("CREATE TABLE mention (document, id, label, offsets)")
        connection.executemany("INSERT INTO document VALUES (?, ?, ?)", documents)
        connection.executemany("INSERT INTO mention VALUES (?, ?, ?, ?)", mentions)


if __name__ == "__main__":
    main(*sys.argv[1:])
