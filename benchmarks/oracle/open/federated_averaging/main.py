import numpy as np
from tensorflow.keras import datasets, layers, models, optimizers, utils

NUM_CLIENTS = 2
ROUNDS = 1


def create_model():
    model = models.Sequential([
        layers.Input(shape=(28, 28)),
        layers.Flatten(),
        layers.Dense(12, activation="relu"),
        layers.Dense(10, activation="softmax"),
    ])
    model.compile(optimizer=optimizers.SGD(0.1), loss="categorical_crossentropy", metrics=["acc"])
    return model


def average(updates):
    return [np.mean(versions, axis=0) for versions in zip(*updates)]


(x_train, y_train), (x_test, y_test) = datasets.fashion_mnist.load_data()
x_train, x_test = x_train / 255.0, x_test / 255.0
y_train = utils.to_categorical(y_train, num_classes=10)
y_test = utils.to_categorical(y_test, num_classes=10)
shards = list(zip(np.array_split(x_train, NUM_CLIENTS), np.array_split(y_train, NUM_CLIENTS)))

server = create_model()
client = create_model()
for round_number in range(ROUNDS):
    updates = []
    for x_local, y_local in shards:
        client.set_weights(server.get_weights())
        client.fit(x_local, y_local, epochs=1, batch_size=20, verbose=0)
        updates.append(client.get_weights())
    server.set_weights(average(updates))
    loss, acc = server.evaluate(x_test, y_test, batch_size=40, verbose=0)
    print(f"round {round_number}: loss {loss:.3f}, accuracy {acc:.3f}")
