import numpy as np

from heartcore.learn import kohonen

SQUARE = np.random.default_rng(0).random((2, 500, 2)).astype(np.float32)


def test_a_grid_unfolds_over_a_square_only_with_a_neighbourhood():
    settings = [kohonen.Settings("grid", 4, 0.7, 0.8, 0.1), kohonen.Settings("grid", 0.2, 0.2, 0.8, 0.1)]
    quantisation, topographic = kohonen.map_errors(settings, kohonen.train_maps(settings, SQUARE[0], 0), SQUARE[1])
    assert (quantisation < 0.08).all()
    assert topographic[0] < 0.05
    assert topographic[1] > 0.6


def test_tuning_prefers_a_grid_to_a_line_for_a_square():
    first, *_, last = kohonen.tune(*SQUARE, ["line", "grid"], seed=0)
    assert last.best_error < first.mean_error
    assert kohonen.Settings.of(last.best, ["line", "grid"]).topology == "grid"
