"""Shared by the readers' tests."""

from wherefrom.read import Unreadable, read


def results(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read(path))


def document(folder, name, content):
    (found,) = results(folder, name, content)
    assert not isinstance(found, Unreadable), found
    return found


def paragraphs(folder, name, content):
    return [text for part in document(folder, name, content).parts for text in part.text.split("\n\n")]


def sections(folder, name, content):
    return [(part.heading, part.text) for part in document(folder, name, content).parts]


def cause(folder, name, content):
    (found,) = results(folder, name, content)
    assert isinstance(found, Unreadable) and not found.skipped, found
    return found.cause


def stored(folder, name, content):
    return "\n\n".join(part.text for part in document(folder, name, content).parts)
