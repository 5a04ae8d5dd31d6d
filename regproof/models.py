"""The four linear models, by their public names."""

from enum import StrEnum

from regproof.errors import InputError, suggestion


class Model(StrEnum):
    OLS = "ols"
    RIDGE = "ridge"
    LASSO = "lasso"
    ELASTIC_NET = "elastic-net"

    @classmethod
    def named(cls, name: str) -> "Model":
        try:
            return cls(name.casefold().replace("_", "-"))
        except ValueError:
            raise InputError(
                f"There is no model '{name}'.{suggestion(name, map(str, cls))} "
                f"The models are {', '.join(cls)}."
            ) from None
