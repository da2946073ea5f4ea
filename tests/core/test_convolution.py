"""The convolution against SciPy's, and its gradients against finite differences."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate
from scipy.special import log_softmax

from core.labs.convolution import ConvNet, convolve, convolve_back, pool, pool_back
from core.labs.image_networks import LOSS, ImageNetworks
from core.labs.shapes import SIDE, Picture, Shapes

seeds = st.integers(0, 1000)


def finite_differences(function, values, h=1e-6):
    nudges = h * np.eye(values.size).reshape(-1, *values.shape)
    return np.reshape(
        [(function(values + nudge) - function(values - nudge)) / (2 * h) for nudge in nudges], values.shape
    )


@given(seeds, st.integers(5, 9), st.integers(5, 9), st.integers(1, 3), st.integers(1, 3))
def test_convolution_is_scipys_correlation(seed, rows, columns, channels, filters):
    random = np.random.default_rng(seed)
    maps, layer = random.normal(size=(2, rows, columns, channels)), random.normal(size=(25 * channels + 1, filters))
    expected = [correlate(maps, w[:-1].reshape(1, 5, 5, channels), "valid")[..., 0] + w[-1] for w in layer.T]
    np.testing.assert_allclose(convolve(maps, layer), np.stack(expected, axis=-1), atol=1e-12)


def test_convolutions_gradients():
    random = np.random.default_rng(0)
    maps, layer, delta = random.normal(size=(2, 7, 6, 2)), random.normal(size=(51, 3)), random.normal(size=(2, 3, 2, 3))
    by_layer = np.zeros_like(layer)
    by_maps = convolve_back(maps, layer, delta, by_layer)
    np.testing.assert_allclose(
        by_layer, finite_differences(lambda w: np.sum(delta * convolve(maps, w)), layer), atol=1e-7
    )
    np.testing.assert_allclose(
        by_maps, finite_differences(lambda x: np.sum(delta * convolve(x, layer)), maps), atol=1e-7
    )


@pytest.mark.parametrize("size", [2, 6])
def test_pooling_and_its_gradient(size):
    random = np.random.default_rng(size)
    sums = random.normal(-0.7, size=(2, 6, 6, 3))
    pooled = pool(sums, size)
    np.testing.assert_array_equal(pooled, np.maximum(sums, 0).reshape(2, 6 // size, size, -1, size, 3).max(axis=(2, 4)))
    delta = random.normal(size=pooled.shape)
    numeric = finite_differences(lambda x: np.sum(delta * pool(x, size)), sums)
    np.testing.assert_allclose(pool_back(sums, pooled, delta), numeric, atol=1e-8)


@pytest.mark.parametrize("noise", [0, 0.3])
def test_the_whole_networks_gradient(noise):
    """Without noise, blank places tie for the largest in their block."""
    network, images = ConvNet(2, 4), Shapes(noise=noise).draw(5, 1)
    weights = np.random.default_rng(3).normal(0.05, 0.3, network.size)

    def cross_entropy(w):
        return -log_softmax(network.forward(w, images.pixels).scores, axis=1)[range(5), images.labels].mean()

    loss, gradient = network.gradient(weights, images.pixels, LOSS.targets(images.labels))
    assert loss == pytest.approx(cross_entropy(weights))
    assert all(np.abs(layer).max() > 0.01 for layer in network.split(gradient))
    np.testing.assert_allclose(gradient, finite_differences(cross_entropy, weights), atol=1e-6)


def test_a_shifted_picture_shifts_its_maps():
    networks = ImageNetworks.of(3)
    weights = networks.untrained(0).cnn
    here, there = (networks.cnn.forward(weights, Picture(right=k, down=-k).inked()[0]).first for k in (0, 1))
    assert here.any()
    np.testing.assert_allclose(there[0, :-1, 1:], here[0, 1:, :-1], atol=1e-9)


@pytest.mark.parametrize("filters", [1, 4, 8, 16])
def test_the_mlp_is_the_smallest_with_as_many_weights(filters):
    networks = ImageNetworks.of(filters)
    assert 0 <= networks.mlp.size - networks.cnn.size < SIDE**2 + 1 + 4


@pytest.mark.parametrize("shift", range(5))
def test_shapes_lie_at_the_shift_asked_for(shift):
    crosses = Shapes().draw(200, 0, shift).pixels[3::4]
    places = np.arange(SIDE) - 9.5
    centres = np.column_stack([crosses.sum(axis=axis) @ places for axis in (1, 2)]) / crosses.sum(axis=(1, 2))[:, None]
    assert np.abs(np.abs(centres).max(axis=1) - shift).max() < 0.85


def test_a_large_drawing_is_shrunk_a_small_one_enlarged_and_a_dot_kept():
    def inked(*stroke):
        return Picture(drawing=[stroke]).inked()[0][0]

    np.testing.assert_allclose(inked((-10, 0.5), (10, 0.5)), inked((-4.5, 0.5), (4.5, 0.5)))
    np.testing.assert_allclose(inked((-1, 0.5), (1, 0.5)), inked((-3.2, 0.5), (3.2, 0.5)))
    assert np.argwhere(inked((2.5, -3.5)) == 1).tolist() == [[6, 12]]
