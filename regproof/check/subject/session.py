"""Put requests to the subject, restarting it when it is lost."""

import json
from collections.abc import Mapping
from dataclasses import replace
from types import TracebackType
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
    def __init__(self, target: Target, model: Model | Function, timeout: float) -> None:
        self._target, self._model, self._timeout = target, model, timeout
        self._child: Child | None = None
        self._losses = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.stop(gently=kind is None)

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
        request = {"protocol": PROTOCOL, "model": self._model, **fields}
        if self._target.params:
            request["params"] = self._target.params
        timeout = self._timeout if self._child else _FIRST_REPLY * self._timeout
        child = self._child or self._start()
        try:
            reply = _exchange(child, request, timeout)
        except Lost as loss:
            self.stop(gently=False)
            self._losses += 2 if loss.kind is Kind.TIMEOUT else 1
            if loss.kind is Kind.TIMEOUT:
                flush = "" if self._target.load else "Flush stdout after each reply. "
                raise Lost(loss.kind, f"{loss} {flush}If it is slow, raise the timeout.") from None
            raise
        self._require_usable(reply)
        # What a program writes to stderr is its own affair, and it may arrive at any time.
        return reply if self._target.load else replace(reply, printed="")

    def _start(self) -> Child:
        self._child = Child(self._target.command)
        if self._target.load:
            order = {
                **self._target.load,
                "model": self._model,
                "parameters": parameters(self._model),
                "params": self._target.params,
            }
            try:
                self._require_usable(_exchange(self._child, order, self._timeout + _TIME_TO_IMPORT))
            except Lost as loss:
                raise InputError(f"Could not load {self._target.name}. {loss}") from None
        return self._child

    def _require_usable(self, reply: Reply) -> None:
        for reason in reply.texts("unusable"):
            raise InputError(f"Cannot check {self._target.name}: {reason}")


def _exchange(child: Child, request: Mapping[str, Any], timeout: float) -> Reply:
    return Reply.read(*child.exchange(json.dumps(request).encode(), timeout))
