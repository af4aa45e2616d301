import numpy as np
import pandas as pd
import pytest
from planted import edit

from loopscope.core import api
from loopscope.core.io import limits
from loopscope.core.pairs.candidates import Candidates


def test_shifted_loops_fail_the_assembly_check_unless_overridden(planted):
    loops = pd.read_csv(planted / "A.bedpe", sep="\t", header=None)
    loops[[1, 2, 4, 5]] += np.random.default_rng(0).integers(20_000, 90_000, (len(loops), 1)) * (
        loops.index.to_numpy()[:, None] > 5
    )
    loops.to_csv(planted / "A.bedpe", sep="\t", header=False, index=False)
    with pytest.raises(api.InputError, match=r"does not fit assembly.*moved by 1 Mb.*liftover"):
        api.build(planted, api.Plan(subsets=["all"], algorithms=["dt"], importance=False))
    assert not list(planted.glob("*.loopscope/results/Fit"))
    edit(planted, "[algorithms.rf]", "[settings]\ncheck_assembly = false\n[algorithms.rf]")
    assert api.Study(planted).run(Candidates("A")).pairs["label"].any()


def test_too_many_candidates_are_refused(planted, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CANDIDATES", 100)
    with pytest.raises(api.InputError, match="the limit is 100"):
        api.Study(planted).run(Candidates("A"))


def test_real_loops_pass_the_assembly_check_and_hg38_ones_fail(real, tmp_path):
    for path in sorted((real / "loops").glob("*/*")):
        cell = path.parent.name
        (tmp_path / "study.toml").write_text(
            f'assembly = "hg19"\n[cell_lines.C]\nloops = "{path}"\n'
            f'tracks.RAD21 = "{real}/peaks/{cell}/RAD21.narrowPeak.gz"\n'
        )
        errors = [finding.error for finding in api.check(tmp_path) if finding.error]
        assert ["does not fit assembly hg19" in error for error in errors] == ([True] if "hg38" in path.name else []), (
            path.name
        )
