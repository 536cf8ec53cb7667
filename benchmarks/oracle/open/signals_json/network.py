from tensorflow.keras import Model, layers


def build_network(steps, channels, classes, padding="valid"):
    inputs = layers.Input((steps, channels))
    narrow = layers.Conv1D(4, 3, padding=padding, activation="relu")(inputs)
    wide = layers.Conv1D(4, 7, padding=padding, activation="relu")(inputs)
    x = layers.Concatenate()([narrow, wide])
    x = layers.GlobalMaxPooling1D()(x)
    outputs = layers.Dense(classes, activation="softmax")(x)
    return Model(inputs, outputs)
