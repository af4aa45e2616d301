import numpy as np
import pandas as pd
import pytest
from planted import edit

from loopscope.core import api
from loopscope.core.analyses.check.loop_fit import LoopFit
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


@pytest.mark.parametrize("track", ["RAD21", "DNase"])
def test_real_loops_pass_the_assembly_check_and_hg38_ones_fail(real, tmp_path, track):
    paths = sorted((real / "loops").glob("*/*"))
    assert any("hg38" in path.name for path in paths)
    for path in paths:
        (tmp_path / "study.toml").write_text(
            f'assembly = "hg19"\nsettings.max_span = 100_000\n[cell_lines.C]\nloops = "{path}"\nsites = "{track}"\n'
            f'tracks.{track} = "{real}/peaks/{path.parent.name}/{track}.narrowPeak.gz"\n'
        )
        study = api.Study(tmp_path)
        if "hg38" in path.name:
            with pytest.raises(api.InputError, match="does not fit assembly hg19"):
                study.run(Candidates("C"))
        else:
            assert study.run(Candidates("C")).pairs["label"].any()
            assert study.run(LoopFit("C")).each()[0].enrichment.verdict == "fits", path.name
