import pytest

import scale


def test_the_planted_groups_are_found_and_the_phases_listed(binary, capsys):
    scale.main(["planted", "blobs", "--nodes", "3000", f"--binary={binary}"])
    lines = capsys.readouterr().out.splitlines()
    assert [float(line.split("|")[6]) > 0.95 for line in lines[2:4]] == [True, True]
    assert any(line.startswith("| eigenpairs |") for line in lines)


def test_the_serial_part_follows_amdahls_law():
    assert scale.serial_seconds(3 + 8 / 4, 3 + 8, 4) == pytest.approx(3)
