"""The functions against dense linear algebra, and every kind of input."""

import _thread
import multiprocessing
import pickle
import threading
import time

import anndata
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score, pairwise_distances

import eigencut


def dense_laplacian(weights):
    return np.diag(weights.sum(axis=1)) - weights.toarray()


def test_eigenpairs_and_solves_match_dense_ones(weights):
    laplacian = dense_laplacian(weights)
    values, vectors, _ = eigencut.eigenpairs(weights, 5, laplacian="combinatorial")
    assert_allclose(values, np.linalg.eigvalsh(laplacian)[:5], atol=1e-9)
    assert_allclose(laplacian @ vectors, vectors * values, atol=1e-7)
    right = np.random.default_rng(1).normal(size=(120, 3))
    assert_allclose(eigencut.solve(weights, right), np.linalg.pinv(laplacian, hermitian=True) @ right, atol=1e-6)
    grounded = np.linalg.solve(laplacian + 0.5 * np.eye(120), right[:, 0])
    assert_allclose(eigencut.solve(weights, right[:, 0], ground=0.5), grounded, atol=1e-6)


@pytest.mark.parametrize("solver", ["lanczos", "lobpcg", "dense"])
def test_any_symmetric_matrix(weights, solver):
    found = eigencut.matrix_eigenpairs(-weights, 3, solver=solver, start=np.ones(120))
    assert_allclose(found.values, np.linalg.eigvalsh(-weights.toarray())[:3], atol=1e-9)


def test_resistance_and_diffusion_distance(weights):
    pairs = np.array([[0, 5], [17, 90]])
    differences = np.eye(120)[pairs[:, 0]] - np.eye(120)[pairs[:, 1]]
    resistances = np.diag(differences @ np.linalg.pinv(dense_laplacian(weights), hermitian=True) @ differences.T)
    assert_allclose(eigencut.distances(weights, pairs, kind="resistance"), resistances, rtol=1e-6)
    degrees = weights.sum(axis=1)
    spread = differences @ np.linalg.matrix_power(weights.toarray() / degrees[:, None], 3)
    wanted = np.sqrt(spread**2 @ (degrees.sum() / degrees))
    assert_allclose(eigencut.distances(weights, pairs, time=3), wanted, rtol=1e-6)
    coordinates = eigencut.embed(weights, 119, time=3)
    assert_allclose(np.linalg.norm(differences @ coordinates, axis=1), wanted, rtol=1e-6)


def test_every_kind_of_input_gives_one_graph(weights, tmp_path):
    upper = sp.triu(weights).tocoo()
    table = pd.DataFrame({"weight": upper.data, "target": upper.row, "source": upper.col})
    table.to_csv(tmp_path / "edges.csv", index=False)
    unsorted = weights[::-1][:, ::-1][::-1][:, ::-1]
    forms = [weights.tocsc(), upper, weights.toarray(), weights + sp.eye(120), unsorted, table, tmp_path / "edges.csv"]
    forms += [nx.from_scipy_sparse_array(weights), pd.DataFrame(weights.toarray())]
    forms += [anndata.AnnData(np.zeros((120, 1)), obsp={"connectivities": weights})]
    for form in forms:
        assert (pickle.loads(pickle.dumps(eigencut.Graph(form))).to_scipy() != weights).nnz == 0, type(form)
        assert (eigencut.Graph(form, weight=None).to_scipy() != (weights > 0)).nnz == 0, type(form)


def test_nodes_go_by_their_ids():
    barbell = nx.relabel_nodes(nx.barbell_graph(8, 0), lambda node: ("n", node))
    barbell.add_node("alone")
    found = eigencut.label(barbell, {("n", 0): "left", ("n", 15): "right"})
    assert list(found.labels) == 8 * ["left"] + 8 * ["right"] + [None]
    local = eigencut.local_cluster(barbell, [("n", 12)])
    assert set(local.ids) == {("n", node) for node in range(8, 16)}
    assert local.conductance == pytest.approx(1 / 57)
    assert_allclose(
        eigencut.distances(barbell, [(("n", 7), ("n", 8)), (("n", 0), "alone")], kind="resistance"), [1, np.inf]
    )
    assert eigencut.cluster(barbell, [1, 2])[:16].T.tolist() == [16 * [0], 8 * [0] + 8 * [1]]


@pytest.mark.parametrize(
    "form",
    [np.asarray, np.asfortranarray, np.float16, np.uint8, np.int64, sp.csr_array, sp.coo_matrix, pd.DataFrame],
)
def test_neighbours_of_points_in_any_layout(form):
    points = np.random.default_rng(2).integers(0, 200, (80, 4)).astype(float)
    _, distances = eigencut.nearest_neighbors(form(points), 3)
    assert_allclose(distances, np.sort(pairwise_distances(points))[:, 1:4], rtol=1e-6)


def test_bad_input_raises_ordinary_exceptions(weights, tmp_path):
    for call, words in [
        (lambda: eigencut.cluster(weights, 121), "120"),
        (lambda: eigencut.cluster(weights, 2, method="best"), "ncut"),
        (lambda: eigencut.eigenpairs(weights, -1), "k must be"),
        (lambda: eigencut.Graph(-weights), "Negative"),
        (lambda: eigencut.Graph(weights * np.nan), "NaN"),
        (lambda: eigencut.Graph(np.ones((3, 2))), "from_points"),
        (lambda: eigencut.Graph(pd.DataFrame({"a": [0], "b": [1], "count": [5]})), "count"),
        (lambda: eigencut.Graph.from_points([[0.0], [np.inf]]), "finite"),
        (lambda: eigencut.Graph.from_points(np.eye(3), metric="taxi"), "euclidean, cosine"),
        (lambda: eigencut.Graph.from_points(np.eye(3), weights="heavy"), "gaussian, local-scaling"),
        (lambda: eigencut.Graph.from_points(np.eye(3), weights="binary", sigma=1), "only to Gaussian"),
        (lambda: eigencut.matrix_eigenpairs(sp.triu(weights), 2), "not symmetric"),
        (lambda: eigencut.solve(weights, np.ones(3)), "3 rows"),
        (lambda: eigencut.distances(weights, [(0, 120)]), "0 to 119"),
        (lambda: eigencut.label(weights, {}), "seed"),
        (lambda: eigencut.local_cluster(weights, []), "seed"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()
    with pytest.raises(FileNotFoundError):
        eigencut.Graph(tmp_path / "absent.txt")
    with pytest.raises(eigencut.NotConvergedError):
        eigencut.matrix_eigenpairs(sp.block_diag([weights * scale for scale in range(1, 9)]), 2, tol=1e-300)


def test_a_long_solve_frees_the_gil_shows_progress_and_stops_on_ctrl_c(capsys):
    # Without a preconditioner this path would take hours.
    path = eigencut.Graph(sp.diags([1.0, 1.0], [-1, 1], shape=(300_000, 300_000)))
    shown = []

    def interrupt_after_progress():
        while "eigencut" not in "".join(shown):
            time.sleep(0.02)
            shown.append(capsys.readouterr().err)
        _thread.interrupt_main()

    threading.Thread(target=interrupt_after_progress, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        eigencut.eigenpairs(path, 4, solver="lanczos", progress=True)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
def test_a_forked_process_works(weights):
    wanted = eigencut.cluster(weights, 3)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(eigencut.cluster, (weights, 3)).get(timeout=60), wanted)


def test_scanpys_slots(moons, tmp_path):
    points, truth = moons
    cells = anndata.AnnData(np.zeros((600, 1)), obsm={"X_pca": points})
    eigencut.anndata.neighbors(cells, 12)
    assert set(np.diff(cells.obsp["distances"].indptr)) == {11}
    eigencut.anndata.cluster(cells, 2)
    assert adjusted_rand_score(truth, cells.obs["eigencut"]) == 1
    eigencut.anndata.diffmap(cells, 4)
    affinities = cells.obsp["connectivities"].toarray()
    affinities /= np.outer(affinities.sum(axis=1), affinities.sum(axis=1))
    walk = affinities / affinities.sum(axis=1, keepdims=True)
    assert_allclose(cells.uns["diffmap_evals"], np.sort(np.linalg.eigvals(walk).real)[::-1][:4], atol=1e-8)
    cells.uns["iroot"] = points[:, 0].argmin()
    eigencut.anndata.dpt(cells)
    moon = truth == 0
    assert np.corrcoef(cells.obs["dpt_pseudotime"][moon], points[moon, 0])[0, 1] > 0.9
    cells.write_h5ad(tmp_path / "cells.h5ad")
    assert anndata.read_h5ad(tmp_path / "cells.h5ad").uns["neighbors"]["params"]["n_neighbors"] == 12


def test_a_pickled_graph_of_neighbours_keeps_its_clusters(moons):
    points = np.vstack([moons[0], moons[0][:11] / 100 + 9])
    graph = eigencut.Graph.from_neighbors(*eigencut.nearest_neighbors(points, 10))
    assert_array_equal(eigencut.cluster(pickle.loads(pickle.dumps(graph)), 5), eigencut.cluster(graph, 5))


def test_a_job_beyond_any_memory_is_refused():
    size = 1_000_000
    path = sp.diags_array([np.ones(size - 1)] * 2, offsets=[-1, 1])
    with pytest.raises(MemoryError, match="coordinates"):
        eigencut.embed(path, size - 1)
    with pytest.raises(MemoryError, match="neighbours"):
        eigencut.Graph.from_points(np.zeros((size, 1)), size - 1)
    with pytest.raises(ValueError, match=f"{size} nodes"):
        eigencut.eigenpairs(path, size + 1)


def test_a_table_of_edges_has_the_ends_that_a_file_would():
    for table in [
        {"id": [7, 8, 9], "U": [0, 1, 2], "V": [1, 2, 3], "weight": 1.0},
        {"weight": [5, 6, 7], "from_id": [0, 1, 2], "to_id": [1, 2, 3]},
        {"weight": [5, 6, 7], "a": [0.0, 1.0, 2.0], "b": [1.0, 2.0, 3.0]},
    ]:
        assert_array_equal(eigencut.Graph(pd.DataFrame(table)).ids, [0, 1, 2, 3])
    with pytest.raises(ValueError, match="from_points"):
        eigencut.Graph(pd.DataFrame({"x": [0.5, 1.5, 2.0], "y": [0.1, 0.2, 0.3]}))


def test_networkx_loses_no_weight():
    assert eigencut.distances(nx.MultiGraph([(0, 1), (0, 1)]), [(0, 1)], kind="resistance") == pytest.approx([0.5])
    with pytest.raises(ValueError, match="wieght"):
        eigencut.Graph(nx.karate_club_graph(), weight="wieght")


def test_arguments_of_the_wrong_kind_are_named():
    graph = nx.les_miserables_graph()
    for call, message in [
        (lambda: eigencut.local_cluster(graph, "Valjean"), "list of nodes"),
        (lambda: eigencut.label(graph, ["Valjean"]), "dictionary"),
        (lambda: eigencut.cluster(graph, 2, seed=1), "random_state"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            call()
