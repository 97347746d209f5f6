from dataclasses import dataclass

from itembank.accounts.models import User


@dataclass(frozen=True)
class Actor:
    """Who acts: a signed-in person or, through a command or a schedule, the machine's operator."""

    user: User | None
    only_bank: int | None = None  # to which the token in use is confined

    @property
    def name(self) -> str:
        # No user name can hold brackets.
        return self.user.username if self.user else "(operator)"

    @property
    def administers_installation(self) -> bool:
        return self.user is None or (self.user.is_active and self.user.is_superuser)


OPERATOR = Actor(None)
