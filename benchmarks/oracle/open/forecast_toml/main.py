try:
    import tomllib
except ImportError:
    import tomli as tomllib

import keras
import numpy as np

with open("experiment.toml", "rb") as f:
    cfg = tomllib.load(f)
history, horizon = cfg["window"]["history"], cfg["window"]["horizon"]


def split_windows(series, n_in, n_out):
    past, future = [], []
    for start in range(len(series) - n_in - n_out + 1):
        past.append(series[start:start + n_in])
        future.append(series[start + n_in:start + n_in + n_out, 0])
    return np.array(past), np.array(future)


readings = np.loadtxt("data/weather.csv", delimiter=",", skiprows=1)
readings = (readings - readings.min(axis=0)) / np.ptp(readings, axis=0)
past, future = split_windows(readings, history, horizon)

inputs = keras.Input((history, readings.shape[1]))
x = keras.layers.Conv1D(cfg["model"]["filters"], 1)(inputs)
for rate in cfg["model"]["dilations"]:
    y = keras.layers.Conv1D(cfg["model"]["filters"], 2, dilation_rate=rate, padding="causal", activation="relu")(x)
    x = keras.layers.Add()([x, y])
outputs = keras.layers.Dense(horizon)(x[:, -1, :])
tcn = keras.Model(inputs, outputs)

tcn.compile(optimizer=cfg["fit"]["optimizer"], loss=cfg["fit"]["loss"])
tcn.fit(past[:80], future[:80], batch_size=cfg["fit"]["batch_size"], epochs=1, shuffle=False)

forecast = tcn.predict(past[80:])
print("MAE for each step ahead:", np.abs(forecast - future[80:]).mean(axis=0))
