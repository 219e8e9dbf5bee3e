"""Prints the parameter count and median seconds per training step of the paper's ConvLSTM in Keras or PyTorch."""

import statistics
import sys
import time
from pathlib import Path

import numpy as np

BATCH, SIZE = 4, 128
FRAMES = np.random.default_rng(0).random((3, BATCH, SIZE, SIZE, 3), dtype=np.float32)


def keras_step():
    import keras
    import tensorflow as tf
    from keras import layers

    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    stack = [keras.Input((2, SIZE, SIZE, 3))]
    for filters in 32, 64, 128:
        stack.append(layers.TimeDistributed(layers.Conv2D(filters, 3, padding="same", activation="relu")))
        stack.append(layers.TimeDistributed(layers.MaxPool2D()))
    stack.append(layers.ConvLSTM2D(128, 3, padding="same"))
    for filters, activation in (64, "relu"), (32, "relu"), (3, "sigmoid"):
        stack.append(layers.Conv2DTranspose(filters, 3, strides=2, padding="same", activation=activation))
    model = keras.Sequential(stack)
    model.compile(keras.optimizers.Adam(5e-4), "mse")
    inputs, target = np.stack(FRAMES[:2], axis=1), FRAMES[2]
    return model.count_params(), lambda: model.train_on_batch(inputs, target)


def pytorch_step():
    import torch

    sys.path.append(str(Path(__file__).parent.parent / "learn"))
    from torch_reference import Reference

    model = Reference().to(memory_format=torch.channels_last)
    adam = torch.optim.Adam(model.parameters(), 5e-4, fused=True)
    *inputs, target = torch.from_numpy(FRAMES).permute(0, 1, 4, 2, 3)

    def step():
        adam.zero_grad()
        torch.nn.functional.mse_loss(model(inputs), target).backward()
        adam.step()

    return sum(weight.numel() for weight in model.parameters()), step


def seconds(step):
    start = time.perf_counter()
    step()
    return time.perf_counter() - start


if __name__ == "__main__":
    parameters, step = {"keras": keras_step, "pytorch": pytorch_step}[sys.argv[1]]()
    print(parameters, statistics.median([seconds(step) for _ in range(20)][5:]))
