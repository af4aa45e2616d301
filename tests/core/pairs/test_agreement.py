import shutil

import numpy as np
from planted import edit, keep_loops

from loopscope.core import api
from loopscope.core.pairs.agreement import Agreement
from loopscope.core.pairs.candidates import Candidates
from loopscope.core.pairs.loops import Loops


def test_replicates_and_their_agreement(planted):
    lines = (planted / "A.bedpe").read_text().splitlines(keepends=True)
    np.random.default_rng(0).shuffle(lines)  # so that both replicates cover every chromosome
    (planted / "one.bedpe").write_text("".join(lines[:120]))
    (planted / "two.bedpe").write_text("".join(lines[80:180]))
    edit(planted, '"A.bedpe"', '["one.bedpe", "two.bedpe"]')
    study = api.Study(planted)
    assert len(study.run(Loops("A")).loops) == 40
    assert study.run(Agreement("A")).pairs.iloc[0, 2:].tolist() == [120, 100, 40, 40 / 180, 300]
    assert study.run(Candidates("A")).pairs["near_call"].sum() == 180  # unconfirmed calls are no negatives either
    edit(planted, '"two.bedpe"]', '"two.bedpe"]\ncombine = "union"')
    assert len(study.current().run(Loops("A")).loops) == 180


def test_only_chromosomes_that_both_lists_cover_count(planted):
    shutil.copy(planted / "A.bedpe", planted / "whole.bedpe")
    keep_loops(planted, "A", ("chr1", "chr3", "chr5"))
    count = len((planted / "A.bedpe").read_text().splitlines())
    edit(planted, '"A.bedpe"', '["whole.bedpe", "A.bedpe"]')
    assert api.Study(planted).run(Agreement("A")).pairs.iloc[0, 2:].tolist() == [count, count, count, 1, count]
