"""The questions of the manual's walk-throughs get the answers that are printed there."""

import os
import re
import subprocess
import sys
from pathlib import Path
from shutil import which

import pytest

from support import require

_VARYING = re.compile(r"(?<=confidence )[\d.]+|(?<=session:)\S+")


@pytest.mark.parametrize("page", ["analyst.md", "engineer.md"])
def test_the_first_questions_give_what_the_page_prints(page, tmp_path):
    require(which("bash"), "bash")
    text = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def lines(script):
        line = ["bash", "-ec", f"exec 2>&1\n{script}"]
        printed = subprocess.check_output(line, cwd=tmp_path, env=os.environ | {"PATH": path}, text=True)
        return _VARYING.sub("", printed).splitlines()

    lines(re.search(r"```sh\n(.*?)```", text, re.DOTALL)[1])
    section = text.partition("\n## Ask\n")[2].partition("\n## ")[0]
    examples = re.findall(r"```console\n\$ (.*?)\n(.*?)```", section, re.DOTALL)
    assert examples
    for command, shown in examples:
        expected = _VARYING.sub("", shown).splitlines()
        assert lines(command)[: len(expected)] == expected
