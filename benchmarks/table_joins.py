"""Holds the joins that are found between tables against the true ones, which a model wrote with the tables.

python benchmarks/table_joins.py WORK
"""

import argparse
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote

from graph_cases import HERE, Graphs


def found_in(folder: Path, graphs: Graphs) -> Iterator[tuple[str, ...]]:
    """As lines of keys.tsv."""
    view, _ = graphs.opened(folder)
    for each in view.index.schema.references.values():
        own, other = (Path(unquote(iri.partition("#")[0])).name for iri in (each.column, each.key))
        yield folder.name, own, each.heading, other, each.key_heading


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    with closing(Graphs(parser.parse_args().work)) as graphs:
        for name in ("joined", "unread"):
            folder = HERE / "graphs" / name
            true = {tuple(line.split("\t")) for line in (folder / "keys.tsv").read_text("utf-8").splitlines()}
            found = {join for each in folder.iterdir() if each.is_dir() for join in found_in(each, graphs)}
            print(f"{name}: {len(found & true)} of {len(true)} are found, and {len(found - true)} false ones")
            for join in sorted(found ^ true) if name != "unread" else ():
                print("  missed" if join in true else "  false", *join, sep=" | ")


if __name__ == "__main__":
    main()
