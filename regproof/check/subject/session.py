"""Put requests to the subject, restarting it when it is lost."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from regproof.check.models import Function, parameters
from regproof.check.subject.process import Child, Lost
from regproof.check.subject.reply import Reply
from regproof.check.subject.target import Target
from regproof.check.trial import Kind
from regproof.errors import InputError
from regproof.models import Model

PROTOCOL = 1
_TIME_TO_IMPORT = 30  # seconds, on top of the timeout
_FIRST_REPLY = 3  # timeouts: a program has to start, and numba to compile
_PATIENCE = 4  # restarts; one after a timeout counts double


class Session:
    """Entering it starts the subject, which can then load while the checker does."""

    def __init__(self, target: Target, model: Model | Function, timeout: float) -> None:
        if not timeout > 0:
            raise InputError(f"The timeout must be above 0 seconds, but it is {timeout:g}.")
        self.target, self.model, self._timeout = target, model, timeout
        self._child: Child | None = None
        self._is_new = True
        self._losses = 0

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self.stop(gently=error is None)

    @property
    def given_up(self) -> bool:
        return self._losses >= _PATIENCE

    def give_up(self) -> None:
        self._losses = _PATIENCE

    def stop(self, *, gently: bool = True) -> None:
        """The next request goes to a new process."""
        child, self._child = self._child, None
        if child:
            child.stop(gently=gently)

    def ask(self, fields: Mapping[str, Any]) -> Reply:
        """Raises `Lost` if the subject hangs, dies, floods its output or sends nonsense."""
        child, timeout = self._child or self._start(), self._timeout
        if self._is_new:
            self._is_new, timeout = False, _FIRST_REPLY * timeout
            self._await_loading(child)
        params = {"params": self.target.params} if self.target.params else {}
        child.send(_line({"protocol": PROTOCOL, "model": self.model, **fields, **params}))
        try:
            reply = self._reply(child, timeout)
        except Lost as loss:
            self.stop(gently=False)
            self._losses += 2 if loss.kind is Kind.TIMEOUT else 1
            if loss.kind is Kind.TIMEOUT:
                flush = "" if self.target.load else "Flush stdout after each reply. "
                raise Lost(loss.kind, f"{loss} {flush}If it is slow, raise the timeout.") from None
            raise
        # What a program writes to stderr is its own affair, and it may arrive at any time.
        return reply if self.target.load else replace(reply, printed="")

    def _start(self) -> Child:
        self._child, self._is_new = Child(self.target.command), True
        if self.target.load:
            job = {"model": self.model, "parameters": parameters(self.model)}
            self._child.send(_line({**self.target.load, **job, "params": self.target.params}))
        return self._child

    def _await_loading(self, child: Child) -> None:
        try:
            if self.target.load:
                self._reply(child, self._timeout + _TIME_TO_IMPORT)
        except Lost as loss:
            raise InputError(f"Could not load {self.target.name}. {loss}") from None

    def _reply(self, child: Child, timeout: float) -> Reply:
        reply = Reply.read(*child.receive(timeout))
        for reason in reply.texts("unusable"):
            raise InputError(f"Cannot check {self.target.name}: {reason}")
        return reply


def _line(request: Mapping[str, Any]) -> bytes:
    return json.dumps(request).encode()
