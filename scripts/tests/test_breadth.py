import numpy as np
from scipy.sparse.csgraph import connected_components

import breadth
from harness.breadth import inputs


def test_every_command_and_method_gets_a_time(binary, capsys):
    breadth.main(
        ["tiny", "--commands", "eigs", "label", "distance", "--methods", "--binary-only", f"--binary={binary}"]
    )
    rows = [line.split("|") for line in capsys.readouterr().out.splitlines()[2:]]
    seconds = {row[2].strip(): float(row[3]) for row in rows}
    assert {"eigs", "label", "label harmonic", "distance"} <= set(seconds)


def test_a_peer_runs_in_a_process_of_its_own():
    assert float(breadth.time_in_process("eigs", inputs.planted(34, 2), 120, is_peer=True)) >= 0


def test_inputs_have_their_shapes():
    assert np.diff(inputs.with_hub(500).data.indptr).max() > 500
    assert connected_components(inputs.with_fragments(40).data)[0] == 41
