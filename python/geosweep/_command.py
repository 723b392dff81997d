"""One call of the program, with its temporary files, progress, errors and interruption."""

import contextlib
import functools
import importlib.metadata
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO

from . import _flags, _functions
from ._request import Graph

Location = str | os.PathLike[str]
Estimators = Mapping[str, Callable[[Graph], object]]

_PREFIX = "geosweep: "
_UNWRAPPED = "1000000"  # columns, so that a message keeps its words together
# The messages that end the output so far. The last of them may prove to be the cause of a failure.
_LAST_MESSAGES = re.compile(rf"(?<![^\r\n])(?={_PREFIX}[^\r]*\Z)")
_BAR = re.compile(r"[^\n]*\r|[^\r\n]+\Z")


class Error(Exception):
    """The program refused its input, or failed."""

    __module__ = "geosweep"


@functools.cache
def _program() -> str:
    """Return the program that was installed with this package, whatever the PATH has."""
    files = importlib.metadata.files("geosweep") or []
    for file in files:
        if file.name in ("geosweep", "geosweep.exe"):
            return str(file.locate())
    raise Error("the package has lost its program: install it into an environment, without pip's --target")


class Command:
    """A command of the program, and a scratch folder for what goes in and comes out."""

    def __init__(self, name: str, scratch: Path) -> None:
        self.name = name
        self.scratch = scratch
        self._programs: list[str] = []
        self._held = ""

    def config(self, config: Location) -> Location:
        """Return the word for a config, which is saved if it is text."""
        if not isinstance(config, str) or "=" not in config or os.path.isfile(config):
            return config
        file = self.scratch / "config.toml"
        file.write_text(config, encoding="utf-8")
        return file

    def add(self, estimators: Estimators | None) -> None:
        """Make a program of each function."""
        if not isinstance(estimators or {}, Mapping) or not all(map(callable, (estimators or {}).values())):
            raise Error('estimators maps names to functions; choose built-in ones with set={"estimators": […]}')
        for name, function in (estimators or {}).items():
            try:
                version, files = _functions.save(function, self.scratch)
            except Exception as cause:
                raise Error(f"estimator {name} uses something that cannot be sent to a worker: {cause}") from cause
            # These words make the program's identity, so the scratch folder is named in the environment instead.
            worker = shlex.join([sys.executable, "-m", "geosweep._worker", version])
            self._programs += _flags.words({"program": {name: worker}, "program_uses": [f"{name}={f}" for f in files]})

    def run(self, flags: Mapping[str, object], *operands: Location) -> Path:
        """Run the command, and return the file with its standard output."""
        words = [_program(), self.name, *self._programs, *_flags.words(flags), "--", *map(str, operands)]
        environment = {"PYTHONHASHSEED": "0", **os.environ, "GEOSWEEP_PROGRESS": "bar", "COLUMNS": _UNWRAPPED}
        if self._programs:
            environment |= {"GEOSWEEP_FUNCTIONS": str(self.scratch), "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        output = self.scratch / "output"
        with output.open("wb") as file:
            process = subprocess.Popen(
                words, bufsize=0, stdin=subprocess.DEVNULL, stdout=file, stderr=subprocess.PIPE, env=environment
            )
        self._await(process)
        if process.returncode != 0:
            raise Error(self._cause(process.returncode))
        self._show(self._held)
        return output

    def _await(self, process: "subprocess.Popen[bytes]") -> None:
        """Wait for the end. After an interrupt the program saves its work, unless a second one comes."""
        assert process.stderr
        try:
            self._relay(process.stderr)
            process.wait()
        except BaseException:
            process.terminate()
            self._relay(process.stderr)
            raise
        finally:
            process.kill()
            process.wait()
            process.stderr.close()

    def _relay(self, stderr: IO[bytes]) -> None:
        while chunk := stderr.read(1 << 16):
            shown, *held = _LAST_MESSAGES.split(self._held + chunk.decode(errors="replace"))
            self._held = "".join(held)
            self._show(shown)

    def _show(self, text: str) -> None:
        """Pass on standard error, with the bar only where somebody watches, and no word of temporary files."""
        in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
        if not in_notebook and not sys.stderr.isatty():
            text = _BAR.sub("", text)
        text = re.sub(rf"(?m)^wrote {re.escape(str(self.scratch))}.*\n", "", text)
        print(self._without_scratch(text), end="", file=sys.stderr, flush=True)

    def _cause(self, status: int) -> str:
        *notices, last = _LAST_MESSAGES.split(self._held)
        self._show("".join(notices))
        cause = self._without_scratch(last).removeprefix(_PREFIX).strip() or f"geosweep ended with status {status}"
        for file in self.scratch.glob("*.traceback"):
            traceback = file.read_text(encoding="utf-8").strip()
            if traceback[-100:] in cause and traceback not in cause:  # the program quotes only the end of a long one
                return f"{cause}\n\n{traceback}"
        return cause

    def _without_scratch(self, text: str) -> str:
        return text.replace(f"{self.scratch}{os.sep}", "")


@contextlib.contextmanager
def command(name: str, estimators: Estimators | None = None) -> Iterator[Command]:
    """Yield a command whose scratch folder lasts until the block ends."""
    with tempfile.TemporaryDirectory(prefix="geosweep-") as scratch:
        prepared = Command(name, Path(scratch))
        prepared.add(estimators)
        yield prepared
