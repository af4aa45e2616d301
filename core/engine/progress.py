"""How far a long job has come."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

Reporter: TypeAlias = Callable[[str, float], None]  # a line of text, and the share done


def quiet(text: str, share: float) -> None:
    pass


@dataclass
class Progress:
    total: int = 0
    done: int = 0
    total_cost: float = 0
    done_cost: float = 0
    running: list[str] = field(default_factory=list)
    started: float = field(default_factory=time.monotonic)

    def tell(self, report: Reporter) -> None:
        elapsed = time.monotonic() - self.started
        # The tasks' own estimates count as much as 20 s of evidence.
        left = (self.total_cost - self.done_cost) * (elapsed + 10) / (self.done_cost + 20)
        remaining = f"{left / 60:.0f} min" if left > 90 else f"{max(5, round(left / 5) * 5)} s"
        text = f"{self.done} of {self.total} steps, about {remaining} left. {'; '.join(self.running)}"
        report(text, self.done_cost / self.total_cost)
