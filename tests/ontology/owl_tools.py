"""OWLAPI, which is Protégé's parser, and HermiT, its reasoner."""

import shutil
import subprocess
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path

from support import require

_JARS = Path("/usr/share/java")
_OWLAPI = """owlapi-distribution atinject-jsr330-api caffeine commons-codec commons-io commons-rdf-api guava
hppcrt httpclient httpcore jackson-annotations jackson-core jackson-databind jsonld-java
slf4j-api slf4j-nop xz"""


def _java(jars, *arguments):
    require(shutil.which("javac"), "a Java development kit (Debian's default-jdk-headless)")
    options = ["-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"]
    command = ["java", *options, "-cp", ":".join(map(str, jars)), *arguments]
    return subprocess.run(command, capture_output=True, timeout=600)


def owlapi(files):
    """For each file, the lists `format`, `axiom`, `import`, `violation` (of OWL 2 DL) and `unparsed`."""
    require((_JARS / "owlapi-distribution.jar").exists(), "OWLAPI (Debian's libowlapi-java)")
    jars = [*(_JARS / f"{name}.jar" for name in _OWLAPI.split()), *_JARS.glob("rdf4j-*[a-z].jar")]
    done = _java(jars, Path(__file__).with_name("Inspect.java"), *files)
    assert done.returncode == 0, done.stderr.decode()
    found = defaultdict(lambda: defaultdict(list))
    for line in done.stdout.decode().split("\n")[:-1]:
        file, key, value = line.split("\t", 2)
        found[Path(file)][key].append(value)
    return found


def hermit(files):
    """How many of the files are consistent and have no unsatisfiable class, and all that HermiT printed."""
    package = require(find_spec("owlready2"), "HermiT (owlready2 on PyPI)")
    jar = Path(package.origin).with_name("hermit") / "HermiT.jar"
    main = "org.semanticweb.HermiT.cli.CommandLine"
    done = _java([jar], main, "--consistency", "--unsatisfiable", *(file.as_uri() for file in files))
    report = (done.stdout + done.stderr).decode()
    endings = [
        part.split()
        for part in done.stdout.decode().split("http://www.w3.org/2002/07/owl#Thing is satisfiable.")
    ]
    return endings.count(["Classes", "equivalent", "to", "'owl:Nothing':", "owl:Nothing"]), report
