"""The layers of the binding network."""

from torch import Tensor, nn

from .tower import Tower


class BindingLayers(nn.Module):
    """A tower, the better of its two strands, one hidden layer, and the log odds of each track."""

    def __init__(self, tracks: int, filters: int, filter_length: int, hidden: int) -> None:
        super().__init__()
        self.tower = Tower(filters, filter_length)
        self.hidden = nn.Linear(self.tower.features, hidden)
        self.output = nn.Linear(hidden, tracks)

    def pooled(self, windows: Tensor) -> Tensor:
        """(windows, features), the same for either strand."""
        features: Tensor = self.tower(windows)
        return features.amax(dim=1)

    def head(self, pooled: Tensor) -> Tensor:
        """(windows, tracks) log odds."""
        log_odds: Tensor = self.output(self.hidden(pooled).relu())
        return log_odds

    def forward(self, windows: Tensor) -> Tensor:
        """`one_hot` windows to (windows, tracks) log odds."""
        return self.head(self.pooled(windows))
