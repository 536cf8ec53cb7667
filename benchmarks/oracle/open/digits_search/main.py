import keras
from sklearn import datasets
from sklearn.preprocessing import LabelBinarizer

digits = datasets.load_digits()
data = digits.images[:200].reshape(200, 64) / 16.0
targets = LabelBinarizer().fit_transform(digits.target[:200])


class BestEpoch(keras.callbacks.Callback):
    def on_train_begin(self, logs=None):
        self.best = 0.0

    def on_epoch_end(self, epoch, logs=None):
        self.best = max(self.best, logs["val_accuracy"])


def build_model(hidden_layers, learning_rate):
    inputs = keras.Input(shape=(64,))
    x = inputs
    for units in hidden_layers:
        x = keras.layers.Dense(units, kernel_initializer="he_normal")(x)
        x = keras.layers.LeakyReLU(negative_slope=0.1)(x)
    outputs = keras.layers.Dense(10, activation="softmax")(x)
    model = keras.Model(inputs, outputs)
    model.compile(keras.optimizers.SGD(learning_rate), "categorical_crossentropy", metrics=["accuracy"])
    return model


results = {}
for hidden_layers in [(16,), (16, 12)]:
    keras.backend.clear_session()
    tracker = BestEpoch()
    model = build_model(hidden_layers, learning_rate=0.1)
    model.fit(data, targets, validation_split=0.2, batch_size=40, epochs=1, callbacks=[tracker], verbose=0)
    results[hidden_layers] = tracker.best

print("best layout:", max(results, key=results.get))
