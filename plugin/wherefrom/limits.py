"""How large and how deep a document may be. Each limit is well above what people really bring."""

from wherefrom.errors import InputError

MEGABYTE = 1_000_000

MAX_FILE_BYTES = 500 * MEGABYTE  # a PDF or an office file, which may be mostly pictures, or a JSONL file
MAX_TEXT_BYTES = 100 * MEGABYTE  # any other file, or the text of one JSONL line
MAX_UNPACKED_BYTES = 200 * MEGABYTE  # the XML inside an office file
MAX_NESTING = 200  # elements inside elements, lists inside lists
MAX_COLUMNS = 2_000  # of a table, so that a merged cell cannot be spread over millions
MAX_CELLS = 20_000_000  # a table's rows times its columns


def check_size(size: int, limit: int, what: str = "the file") -> None:
    if size > limit:
        raise InputError(f"{what} is larger than the limit of {limit // MEGABYTE} MB; split it")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise too_deep()


def too_deep() -> InputError:
    return InputError(f"it is nested deeper than the limit of {MAX_NESTING} levels")


def check_table(columns: int, rows: int = 1) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"a table is wider than the limit of {MAX_COLUMNS:,} columns")
    if columns * rows > MAX_CELLS:
        raise InputError(f"a table is larger than the limit of {MAX_CELLS:,} cells; split it")
