"""Speed, memory and disk in local mode, at one and at ten times the data, as ratios from one run.

python benchmarks/speed.py DATA WORK [--only PART ...] [--small] [--haystack PYTHON]

DATA holds 2wiki/, metaqa/, office/ and documents/. The run needs about 15 GB in WORK. The parts `ingest` and
`load` make the stores there, which the other parts use.
"""

import argparse
import compileall
import os
from pathlib import Path

from time_asking import graph_rows, peer_rows, text_rows
from time_interfaces import interface_rows, memory_rows, moving_rows, remote_rows
from time_upkeep import upkeep_rows
from time_writing import ingest_rows, load_rows
from timing import Bench
from wherefrom import resources

PARTS = {
    "ingest": ingest_rows,
    "load": load_rows,
    "text": text_rows,
    "graph": graph_rows,
    "peer": peer_rows,
    "interfaces": interface_rows,
    "remote": remote_rows,
    "moving": moving_rows,
    "memory": memory_rows,
    "upkeep": upkeep_rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--small", action="store_true", help="leave out ten times the data")
    parser.add_argument("--haystack", type=Path, help="a Python that has Haystack; else the peer is left out")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    compileall.compile_dir(Path(resources.__file__).parent, quiet=1)  # as pip does, but not for `-e`
    bench = Bench(given.data, given.work.resolve(), ("1×",) if given.small else ("1×", "10×"), given.haystack)
    print(f"{os.cpu_count()} cores\n\n| measure | result | figures |\n| --- | --- | --- |")
    for part in given.only:
        for row in PARTS[part](bench):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
