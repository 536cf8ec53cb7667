import numpy as np
from keras import layers, models, regularizers
from keras.datasets import reuters
from keras.utils import to_categorical


def vectorize_sequences(sequences, dimension=1000):
    results = np.zeros((len(sequences), dimension))
    for i, sequence in enumerate(sequences):
        results[i, sequence] = 1.0
    return results


(train_data, train_labels), (test_data, test_labels) = reuters.load_data(num_words=1000)
x_train = vectorize_sequences(train_data)
x_test = vectorize_sequences(test_data)
y_train = to_categorical(train_labels)

model = models.Sequential()
model.add(layers.Input(shape=(1000,)))
model.add(layers.Dense(16, activation="relu", kernel_regularizer=regularizers.l2(0.001)))
model.add(layers.Dense(46, activation="softmax"))
model.compile(optimizer="rmsprop", loss="categorical_crossentropy", metrics=["accuracy"])

history = model.fit(x_train, y_train, epochs=2, batch_size=48, validation_split=0.2)
loss = history.history["loss"]
val_loss = history.history["val_loss"]
print(loss, val_loss)

predictions = model.predict(x_test)
print(np.argmax(predictions, axis=1))
