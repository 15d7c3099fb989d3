"""The estimators against scikit-learn's checks, scikit-learn's results and the binary's."""

import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import manifold, neighbors, semi_supervised
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import eigencut

ESTIMATORS = ["SpectralClustering", "SpectralEmbedding", "DiffusionMap", "LabelPropagation", "LabelSpreading"]


@parametrize_with_checks([getattr(eigencut, name)() for name in [*ESTIMATORS, "KNeighborsTransformer"]])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_embeddings_are_scikit_learns(weights):
    wanted = manifold.spectral_embedding(weights.toarray(), n_components=3, random_state=0)
    assert_allclose(eigencut.spectral_embedding(weights, n_components=3), wanted, atol=1e-7)
    found = eigencut.SpectralEmbedding(3, affinity="precomputed").fit_transform(weights)
    assert_allclose(np.abs(found), np.abs(wanted), atol=1e-7)


@pytest.mark.parametrize("name", ["LabelPropagation", "LabelSpreading"])
def test_label_distributions_are_scikit_learns(moons, name):
    points, seeds = moons[0][:150], np.where(np.arange(150) < 20, moons[1][:150], -1)
    theirs = getattr(semi_supervised, name)(gamma=5, tol=1e-12, max_iter=100_000).fit(points, seeds)
    ours = getattr(eigencut, name)(gamma=5).fit(points, seeds)
    assert_allclose(ours.label_distributions_, theirs.label_distributions_, atol=1e-5)
    assert_allclose(ours.predict_proba(moons[0][150:]), theirs.predict_proba(moons[0][150:]), atol=1e-5)


def test_the_neighbours_transformer_is_scikit_learns_and_feeds_a_pipeline(moons):
    points, truth = moons
    for mode in ["distance", "connectivity"]:
        ours, theirs = eigencut.KNeighborsTransformer(mode=mode), neighbors.KNeighborsTransformer(mode=mode)
        assert_allclose(ours.fit_transform(points).toarray(), theirs.fit_transform(points).toarray(), atol=1e-6)
        assert_array_equal(ours.transform(points + 0.1).indices, theirs.transform(points + 0.1).indices)
    clustering = eigencut.SpectralClustering(2, affinity="precomputed_nearest_neighbors")
    pipeline = make_pipeline(eigencut.KNeighborsTransformer(n_neighbors=15), clustering)
    assert adjusted_rand_score(truth, pipeline.fit_predict(points)) == 1


def test_results_are_the_binarys(binary, weights, moons, tmp_path):
    sp.save_npz(tmp_path / "graph.npz", weights)
    printed = binary("cluster", "graph.npz", "-k", 4, "--method", "ncut", "--seed", 3)[1]
    assert_array_equal(
        eigencut.spectral_clustering(weights, n_clusters=4, method="ncut", random_state=3), printed.astype(int)
    )
    assert_array_equal(
        eigencut.eigenpairs(weights, 4, n_jobs=3).values, binary("eigs", "graph.npz", "-k", 4)[1].astype(float)
    )
    np.save(tmp_path / "points.npy", moons[0])
    printed = binary("cluster", "--points", "points.npy", "-k", 5, "--save-model", "binary.model")[1]
    fitted = eigencut.SpectralClustering(5).fit(moons[0])
    assert_array_equal(fitted.labels_, printed.astype(int))
    fitted.model_.save(tmp_path / "python.model")
    assert (tmp_path / "python.model").read_bytes() == (tmp_path / "binary.model").read_bytes()


def test_a_method_brings_its_own_graph(moons):
    for method, building in [("auto", {}), ("zelnik-manor-perona", {"n_neighbors": 30, "weights": "local-scaling"})]:
        found = eigencut.SpectralClustering(2, method=method).fit(moons[0]).affinity_matrix_
        assert_array_equal(found.toarray(), eigencut.Graph.from_points(moons[0], **building).to_scipy().toarray())


def test_models_pickle_and_refuse_damage(moons, tmp_path):
    points, truth = moons
    seeds = np.array([["upper", "lower"][moon] if row < 10 else -1 for row, moon in enumerate(truth[:500])], object)
    fitted = pickle.loads(pickle.dumps(eigencut.LabelPropagation().fit(points[:500], seeds)))
    assert_array_equal(fitted.predict(points[500:]) == "lower", truth[500:])
    fitted.model_.save(tmp_path / "labels.model")
    assert_array_equal(eigencut.Model.load(tmp_path / "labels.model").predict(points[500:]) == "lower", truth[500:])
    (tmp_path / "cut.model").write_bytes((tmp_path / "labels.model").read_bytes()[:-9])
    with pytest.raises(ValueError, match="damaged"):
        eigencut.Model.load(tmp_path / "cut.model")


@pytest.mark.parametrize(("example", "least"), [("few_labels", 0.85), ("pseudotime", 0.95)])
def test_the_examples_reach_their_scores(example, least, capsys):
    runpy.run_path(Path(__file__).resolve().parents[3] / f"examples/{example}.py", run_name="__main__")
    assert float(capsys.readouterr().out.split()[-1]) > least
