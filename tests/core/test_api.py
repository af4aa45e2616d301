import subprocess
import sys
from pathlib import Path

import pytest

SLOW_TO_IMPORT = {"scipy", "sklearn", "xgboost", "torch", "numba"}  # every command would wait for them


@pytest.mark.parametrize(
    ("module", "unwanted"), [("api", {"dash", "plotly", *SLOW_TO_IMPORT}), ("cli", {"dash", "pandas", "numpy"})]
)
def test_the_core_imports_no_dash_and_help_imports_no_science(module, unwanted):
    code = f"import sys, loopscope.core.{module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, cwd=Path.home())
    assert not unwanted & set(loaded.stdout.split())
