import stat
from pathlib import Path

from loopscope.dashboard import cache


def test_the_cache_is_private_bounded_and_removed(monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 2_000_000)
    kept = cache.Cache()
    folder = Path(kept.folder)
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    for number in range(100):
        assert kept.remember(lambda: bytes(100_000), "table", number) == bytes(100_000)
    assert kept.remember(lambda: b"made again", "table", 99) == bytes(100_000)
    assert kept.remember(lambda: b"made again", "table", 0) == b"made again"
    assert sum(path.stat().st_size for path in folder.rglob("*.val")) <= 2_000_000
    kept.close()
    assert not folder.exists()
