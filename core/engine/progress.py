"""How far a long job has come."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

Reporter: TypeAlias = Callable[[str, float], None]  # a line of text, and the share done


# The tasks' own estimates count as much as this many seconds of evidence, and assume this many cores.
_PRIOR_COST, _PRIOR_CORES = 20, 2
_MINUTES_FROM, _ROUNDED_TO = 90, 5  # seconds


def quiet(text: str, share: float) -> None:
    """A `Reporter` that says nothing."""


@dataclass
class Progress:
    """Counts of steps and of their estimated costs."""

    total: int = 0
    done: int = 0
    total_cost: float = 0
    done_cost: float = 0
    running: list[str] = field(default_factory=list)
    started: float = field(default_factory=time.monotonic)

    def tell(self, report: Reporter) -> None:
        """Reports the steps done, the time left and what is running."""
        pace = (time.monotonic() - self.started + _PRIOR_COST / _PRIOR_CORES) / (self.done_cost + _PRIOR_COST)
        left = (self.total_cost - self.done_cost) * pace
        seconds = max(1, round(left / _ROUNDED_TO)) * _ROUNDED_TO
        remaining = f"{left / 60:.0f} min" if left > _MINUTES_FROM else f"{seconds} s"
        text = f"{self.done} of {self.total} steps, about {remaining} left. {'; '.join(self.running)}"
        report(text, self.done_cost / self.total_cost)
