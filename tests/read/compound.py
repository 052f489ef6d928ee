"""Writes a compound file, as Outlook keeps a message in. No library that we may use writes one."""

import struct

_FREE, _END, _TABLE = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD


def _allocated(data, body, table, size):
    """Adds the data to the body in sectors of that size, and gives the first."""
    first, count = len(table), -(-len(data) // size)
    table += [*range(first + 1, first + count), _END][:count]
    body += data.ljust(count * size, b"\0")
    return first if count else _END


def compound_file(tree):
    """A dict is a storage, and bytes are a stream."""
    body, table, small, small_table = bytearray(), [], bytearray(), []
    entries = [{"name": "Root Entry", "kind": 5}]

    def add(storage, children):
        link = storage, "child"
        for name, value in children.items():
            link[0][link[1]] = len(entries)
            entries.append(entry := {"name": name, "kind": 1 if isinstance(value, dict) else 2})
            link = entry, "right"
            if isinstance(value, dict):
                add(entry, value)
            else:
                place = (small, small_table, 64) if len(value) < 4096 else (body, table, 512)
                entry.update(start=_allocated(value, *place), size=len(value))

    def packed(numbers):
        return struct.pack(f"<{len(numbers)}I", *numbers).ljust(-(-len(numbers) // 128) * 512, b"\xff")

    add(entries[0], tree)
    entries[0].update(start=_allocated(bytes(small), body, table, 512), size=len(small))
    directory = b"".join(
        struct.pack(
            "<64sHBBIII36xIQ",
            *(each["name"].encode("utf-16-le"), 2 * len(each["name"]) + 2, each["kind"], 1, _FREE),
            *(each.get("right", _FREE), each.get("child", _FREE), each.get("start", 0), each.get("size", 0)),
        )
        for each in entries
    )
    first_entry = _allocated(directory, body, table, 512)
    first_small = _allocated(packed(small_table), body, table, 512)
    own = range(len(table), len(table) + len(table) // 127 + 1)
    header = struct.pack(
        "<8s16x5H10xII4xIIIII",
        *(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 62, 3, 0xFFFE, 9, 6, len(own), first_entry, 4096, first_small),
        *(len(packed(small_table)) // 512, _END, 0),
    )
    return header + packed(own)[:436] + body + packed(table + [_TABLE] * len(own))
