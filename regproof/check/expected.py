"""The file in which a user lists the cases that are known to fail, each with its reason."""

import tomllib
from pathlib import Path

from regproof.errors import InputError

FORMAT = 1
MAX_BYTES = 2**20
_LAYOUT = 'The file must read:\n  format = 1\n  [expected]\n  "lasso/wide" = "the reason"'


def read_expected(path: Path) -> dict[str, str]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES >> 20} MB.")
        document = tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"Could not read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. {_LAYOUT}") from None
    version, entries = document.pop("format", None), document.pop("expected", {})
    if isinstance(version, int) and version > FORMAT:
        raise InputError(f"{path} is in format {version}. Upgrade regproof to read it.")
    if version != FORMAT or document or not isinstance(entries, dict):
        raise InputError(f"{path} is not a list of expected failures. {_LAYOUT}")
    for case, reason in entries.items():
        if not isinstance(reason, str) or not reason.strip():
            raise InputError(f"{path}: give the reason why '{case}' fails, in quotes. {_LAYOUT}")
    return entries
