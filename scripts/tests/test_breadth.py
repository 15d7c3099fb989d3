import time

import numpy as np
from scipy.sparse.csgraph import connected_components

import breadth
from harness.breadth import inputs
from harness.breadth.jobs import COMMANDS, Job
from harness.breadth.peers import PEERS
from harness.breadth.timing import time_call


def test_every_job_runs_through_every_interface(binary, capsys):
    breadth.main(["tiny", "tiny-points", "--interfaces", "binary", "library", "python", f"--programs={binary.parent}"])
    rows = [[cell.strip() for cell in line.split("|")[2:6]] for line in capsys.readouterr().out.splitlines()[2:]]
    assert {row[0].split()[0] for row in rows} == set(COMMANDS)
    assert {row[0] for row in rows} >= set(PEERS)
    assert all(float(cell.split()[0]) > 0 for row in rows for cell in row[1:] if cell)


def test_the_peers_do_the_same_jobs():
    given = inputs.planted(200, 4)

    def both(command, method):
        job = Job(command, method, given)
        return time_call(lambda: _labels_if_equal(job, given), given, 120)

    assert [both("distance", kind).agreement for kind in ("diffusion", "resistance")] == [1, 1]
    assert time_call(lambda: PEERS["cluster auto"].call(given), given, 120).agreement > 0.9


def _labels_if_equal(job, given):
    np.testing.assert_allclose(job.call(), PEERS[job.name].call(given), rtol=1e-5)
    return given.truth


def test_a_call_is_stopped_at_the_limit_and_a_failure_is_named():
    given = inputs.planted(34, 2)
    assert time_call(lambda: time.sleep(60), given, 0.1).was_stopped
    assert time_call(lambda: 1 / 0, given, 120).failure == "ZeroDivisionError"


def test_inputs_have_their_shapes():
    assert np.diff(inputs.with_hub(500).data.indptr).max() > 500
    assert connected_components(inputs.with_fragments(40).data)[0] == 41
