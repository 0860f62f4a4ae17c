"""MUSE's start without a dictionary: a rotation learns to fool a network that tells the two languages apart.

The network is narrower than the paper's and is trained by Adam, so that a processor does it in a minute.
"""

from itertools import pairwise

import numpy as np

from ontolex_infer import progress
from ontolex_infer.vectors.alignment.geometry import FREQUENT, Maps, equal_dimensions, mean_cosine
from ontolex_infer.vectors.neighbours import Matrix, unit

HIDDEN = (128, 128)
BATCH = 128
EPOCHS = 20
STEPS_AN_EPOCH = 500
CRITIC_STEPS = 2
CRITIC_RATE, MAP_RATE = 1e-3, 2e-3
SMOOTHING, DROPOUT, LEAK = 0.1, 0.1, 0.2
ORTHOGONALITY = 0.1
CRITERION_WORDS = 5000


def adversarial_maps(source: Matrix, target: Matrix) -> Maps:
    """The rotation of the epoch that does best by `mean_cosine`."""
    axes = equal_dimensions(source, target)
    source, target = axes(source[:FREQUENT], target[:FREQUENT])
    size, random = source.shape[1], np.random.default_rng(0)
    critic, rotation = Discriminator(size, random), np.eye(size, dtype=np.float32)
    train_critic, train_rotation = Adam(critic.weights, CRITIC_RATE), Adam([rotation], MAP_RATE)
    is_source = np.repeat(np.array([1 - SMOOTHING, SMOOTHING], np.float32), BATCH)

    def sample(side: Matrix) -> Matrix:
        return np.asarray(side[random.integers(len(side), size=BATCH)] * np.float32(size**0.5))

    tried = []
    with progress.task("Adversarial training", EPOCHS) as advance:
        for _ in range(EPOCHS):
            for _ in range(STEPS_AN_EPOCH):
                for _ in range(CRITIC_STEPS):
                    batch = np.concatenate([sample(source) @ rotation, sample(target)])
                    batch *= (random.random(batch.shape, np.float32) >= DROPOUT) / np.float32(1 - DROPOUT)
                    train_critic.step(critic.gradients(batch, is_source)[1])
                batch = sample(source)
                train_rotation.step([batch.T @ critic.gradients(batch @ rotation, is_source[BATCH:])[0]])
                rotation += ORTHOGONALITY * (rotation - rotation @ rotation.T @ rotation)
            tried.append(rotation.copy())
            advance(1)
    source, target = source[:CRITERION_WORDS], target[:CRITERION_WORDS]
    best = max(tried, key=lambda rotation: mean_cosine(unit(source @ rotation), target))
    return Maps(axes.source @ best, axes.target)


class Discriminator:
    """Layers with leaky ReLU between them. `weights` holds each layer's matrix, then its biases."""

    def __init__(self, size: int, random: np.random.Generator) -> None:
        self.weights: list[Matrix] = []
        for inputs, outputs in pairwise((size, *HIDDEN, 1)):
            matrix = random.normal(0, inputs**-0.5, (inputs, outputs))
            self.weights += [matrix.astype(np.float32), np.zeros(outputs, np.float32)]

    def gradients(self, batch: Matrix, labels: Matrix) -> tuple[Matrix, list[Matrix]]:
        """Of the mean cross-entropy: for the batch, and for the weights."""
        layers = list(zip(self.weights[::2], self.weights[1::2], strict=True))
        signals = [batch]
        for matrix, biases in layers[:-1]:
            signal = signals[-1] @ matrix + biases
            signals.append(np.maximum(signal, LEAK * signal))
        logits = signals[-1] @ layers[-1][0] + layers[-1][1]
        error = ((1 + np.tanh(logits / 2)) / 2 - labels[:, None]) / len(batch)
        gradients: list[Matrix] = []
        for (matrix, _), signal in zip(layers[::-1], signals[::-1], strict=True):
            gradients = [signal.T @ error, error.sum(axis=0), *gradients]
            error = error @ matrix.T
            if signal is not batch:
                error *= (signal > 0) * np.float32(1 - LEAK) + np.float32(LEAK)
        return error, gradients


class Adam:
    """Changes the arrays in place."""

    def __init__(self, arrays: list[Matrix], rate: float) -> None:
        self.arrays, self.rate, self.steps = arrays, rate, 0
        self.means, self.squares = ([np.zeros_like(array) for array in arrays] for _ in range(2))

    def step(self, gradients: list[Matrix]) -> None:
        self.steps += 1
        rate = self.rate * (1 - 0.99**self.steps) ** 0.5 / (1 - 0.5**self.steps)
        for array, gradient, mean, square in zip(self.arrays, gradients, self.means, self.squares, strict=True):
            mean += 0.5 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            array -= rate * mean / (np.sqrt(square) + 1e-8)
