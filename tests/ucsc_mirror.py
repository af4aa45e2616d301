"""A local stand-in for UCSC's download server, with a made-up dm6."""

import gzip
import io
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer

import numpy as np
from portal import Portal

from loopscope.core.genome.dna import encode
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.twobit import sequence_record, write_twobit

GENOME = "/goldenPath/dm6/bigZips/dm6.2bit"
GENES = "/goldenPath/dm6/database/ncbiRefSeqCurated.txt.gz"
PEAKS = "".join(
    f"chr4\t{at}\t{at + 300}\t.\t0\t.\t{at % 7 + 1}\t-1\t-1\t150\n" for at in range(20_000, 900_000, 20_000)
)
_GENE = "585\tNM_1\tchr4\t+\t1000\t9000\t1100\t8900\t2\t1000,8000,\t2000,9000,\t0\tci\tcmpl\tcmpl\t0,0,\n"


def _twobit():
    codes, out = np.resize(encode("GATTACA"), read_assembly("dm6").sizes["chr4"]), io.BytesIO()
    write_twobit(out, {"chr4": 0}, io.BytesIO(sequence_record(codes)))
    return out.getvalue()


class _Files(Portal):
    def do_GET(self):
        state, first = self.server, int(self.headers.get("Range", "bytes=0-")[6:-1])
        if self.path not in state.files:
            return self.answer(404, b"")
        content = state.files[self.path]
        if self.command == "HEAD":
            return self.answer(200, content)
        state.requests.append((self.path, first))
        if self.path != GENES:
            state.may_finish.wait()
        ranged = {"Content-Range": f"bytes {first}-{len(content) - 1}/{len(content)}"} if first else {}
        self.answer(206 if first else 200, content[first:], state.cuts.pop(0) if state.cuts else None, **ranged)

    do_HEAD = do_GET


@contextmanager
def mirror():
    """Serves its `files`. While `may_finish` is cleared, it holds back all but the genes."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Files) as server:
        server.files = {GENOME: _twobit(), GENES: gzip.compress(_GENE.encode())}
        server.requests, server.cuts, server.may_finish = [], [], threading.Event()
        server.may_finish.set()
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.may_finish.set()
            server.shutdown()
