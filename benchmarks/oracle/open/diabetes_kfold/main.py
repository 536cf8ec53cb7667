import numpy as np
from keras.layers import BatchNormalization, Dense, Dropout, Input
from keras.models import Sequential, model_from_json
from sklearn.model_selection import KFold

dataset = np.loadtxt("data/diabetes.csv", delimiter=",", skiprows=1)
X = dataset[:, 0:8]
Y = dataset[:, 8]


def create_model(units=12):
    model = Sequential()
    model.add(Input(shape=(8,)))
    model.add(Dense(units, activation="relu"))
    model.add(Dropout(0.1))
    model.add(Dense(1, activation="sigmoid"))
    model.compile(loss="binary_crossentropy", optimizer="sgd", metrics=["accuracy"])
    return model


scores = []
for train, test in KFold(n_splits=2, shuffle=True).split(X):
    model = create_model()
    model.fit(X[train], Y[train], epochs=1, batch_size=20, verbose=0)
    _, accuracy = model.test_on_batch(X[test], Y[test])
    scores.append(accuracy)
print(np.mean(scores))

architecture = model.to_json()
model.save_weights("diabetes.weights.h5")
loaded = model_from_json(architecture)
loaded.load_weights("diabetes.weights.h5")
print(loaded(X[:2]))
