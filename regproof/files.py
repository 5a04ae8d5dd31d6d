"""Read a user's file."""

from pathlib import Path

from regproof.errors import InputError


def read_text(path: Path, max_bytes: int, save_as: str = "UTF-8") -> str:
    """An error's message calls the file "it", so that the caller can name it."""
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
        if len(content) > max_bytes:
            size = f"{max_bytes // 10**6} MB" if max_bytes >= 10**6 else f"{max_bytes // 1000} kB"
            raise InputError(f"it is over the limit of {size}. Shorten it, or split it.")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"it is not UTF-8 text. Save it again as {save_as}.") from None
