import os
import pickle

import keras
import numpy as np
import pandas as pd

CSV_PATH = os.environ.get("CSV_PATH", "data/diabetes.csv")
HIDDEN = int(os.environ.get("HIDDEN", "12"))
DROP_RATE = float(os.getenv("DROP_RATE", "0.25"))
N_DRAWS = int(os.getenv("N_DRAWS", "5"))

patients = pd.read_csv(CSV_PATH)
train = patients.sample(frac=0.8, random_state=0)
test = patients.drop(train.index)
x_train, y_train = train.iloc[:, 0:8].to_numpy("float32"), train.iloc[:, 8].to_numpy()
x_test = test.iloc[:, 0:8].to_numpy("float32")

normalizer = keras.layers.Normalization(axis=-1)
normalizer.adapt(x_train)

inputs = keras.Input(shape=(8,))
h = normalizer(inputs)
h = keras.layers.Dense(HIDDEN, activation="gelu")(h)
h = keras.layers.Dropout(DROP_RATE)(h)
risk = keras.layers.Dense(1, activation="sigmoid")(h)
model = keras.Model(inputs=inputs, outputs=risk)

model.compile(loss=keras.losses.BinaryFocalCrossentropy(gamma=2.0), optimizer="adamax", metrics=["binary_accuracy"])
run = model.fit(x_train, y_train, epochs=1, sample_weight=np.where(y_train == 1, 2.0, 1.0))
with open("history.pkl", "wb") as out:
    pickle.dump(run.history, out)

draws = np.stack([model(x_test, training=True) for _ in range(N_DRAWS)])
test = test.assign(risk=draws.mean(axis=0)[:, 0], doubt=draws.std(axis=0)[:, 0])
print(test.sort_values("doubt").tail(3))
