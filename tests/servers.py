"""Real SPARQL servers, each in a folder of its own and listening on loopback only."""

import shutil
import socket
import subprocess
import sys
import time
import urllib.request
import zipfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from support import require

_JARS = Path("/usr/share/java")
_JENA = """jena-arq jena-base jena-core jena-iri jena-tdb2 jena-dboe-* commons-codec commons-compress
commons-csv commons-io commons-lang3 dexx* gson guava httpclient httpclient-cache httpcore jackson-annotations
jackson-core jackson-databind jakarta.json* jsonld-java libthrift protobuf slf4j-api slf4j-nop thrift
titanium-json-ld"""

_VIRTUOSO_INI = """\
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa

[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
CaseMode = 2
CheckpointInterval = 0
NumberOfBuffers = 20000
MaxDirtyBuffers = 15000
ThreadsPerQuery = 1

[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerThreads = 10
MaxClientConnections = 10
Charset = UTF-8

[SPARQL]
ResultSetMaxRows = {most_rows}
MaxQueryExecutionTime = 60
"""


@dataclass(frozen=True)
class Server:
    url: str
    update_url: str

    @property
    def settings(self):
        """Keyword arguments for `Wherefrom`."""
        return {"store": self.url, "update_url": self.update_url}

    @property
    def environment(self):
        return {"WHEREFROM_STORE": self.url, "WHEREFROM_UPDATE_URL": self.update_url}


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [bound.getsockname()[1] for bound in sockets]


@contextmanager
def oxigraph(folder, *options):
    """`oxigraph serve`, given further options such as "--timeout-s", "1"."""
    program = require(shutil.which("oxigraph", path=Path(sys.executable).parent), "oxigraph (PyPI)")
    (port,) = free_ports(1)
    server = Server(f"http://127.0.0.1:{port}/query", f"http://127.0.0.1:{port}/update")
    command = [program, "serve", "--location", "data", "--bind", f"127.0.0.1:{port}", *options]
    with _running(command, folder, server):
        yield server


@contextmanager
def virtuoso(folder, *, most_rows=10_000):
    """Virtuoso with updates allowed. `most_rows` is its silent row cap, by default the usual one."""
    program = require(shutil.which("virtuoso-t"), "Virtuoso (Debian's virtuoso-opensource-7-bin)")
    sql_port, http_port = free_ports(2)
    Path(folder).mkdir(parents=True, exist_ok=True)
    settings = _VIRTUOSO_INI.format(sql_port=sql_port, http_port=http_port, most_rows=most_rows)
    Path(folder, "virtuoso.ini").write_text(settings)
    server = Server(*[f"http://127.0.0.1:{http_port}/sparql"] * 2)
    with _running([program, "+foreground", "+configfile", "virtuoso.ini"], folder, server):
        # dba, dba is the account that a new database is made with.
        grant = ["isql-vt", f"127.0.0.1:{sql_port}", "dba", "dba", 'EXEC=GRANT SPARQL_UPDATE TO "SPARQL";']
        subprocess.run(grant, check=True, capture_output=True, timeout=120)
        yield server


@contextmanager
def jena(folder):
    """Apache Jena, with TDB2 in memory."""
    require(shutil.which("javac"), "a Java development kit (Debian's default-jdk-headless)")
    require((_JARS / "jena-core.jar").exists(), "Apache Jena (Debian's libapache-jena-java)")
    # Debian's build looks for the messages of Xerces under another name than it has them.
    with zipfile.ZipFile(_JARS / "jena-core.jar") as core:
        core.extractall(folder, [name for name in core.namelist() if name.endswith(".properties")])
    jars = [jar for name in _JENA.split() for jar in _JARS.glob(f"{name}.jar")]
    path = ":".join(map(str, [Path(folder, "org/apache/jena/ext"), *jars]))
    (port,) = free_ports(1)
    server = Server(*[f"http://127.0.0.1:{port}/sparql"] * 2)
    options = ["-XX:TieredStopAtLevel=1", "-Xss64m", "-cp", path]  # its parser recurses for each triple
    with _running(["java", *options, Path(__file__).with_name("Jena.java"), str(port)], folder, server):
        yield server


@contextmanager
def _running(command, folder, server):
    Path(folder).mkdir(parents=True, exist_ok=True)
    log = Path(folder, "server.log")
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process,
    ):
        try:
            deadline = time.monotonic() + 300
            while not _answers(server):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield
        finally:
            process.kill()


def _answers(server):
    try:
        with urllib.request.urlopen(server.url + "?query=ASK%7B%7D", timeout=10):
            return True
    except OSError:
        return False
