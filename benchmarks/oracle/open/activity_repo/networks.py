from tensorflow.keras import Input, Model, layers


def squeeze_excite(x, ratio=2):
    channels = x.shape[-1]
    gate = layers.GlobalAveragePooling1D(keepdims=True)(x)
    gate = layers.Dense(channels // ratio, activation="relu")(gate)
    gate = layers.Dense(channels, activation="sigmoid")(gate)
    return layers.Multiply()([x, gate])


def se_net(input_shape, n_classes, filters):
    signal = Input(shape=input_shape)
    x = layers.Conv1D(filters, kernel_size=5, strides=2, activation="relu")(signal)
    x = squeeze_excite(x)
    x = layers.MaxPooling1D(pool_size=3)(x)
    x = layers.Flatten()(x)
    return Model(signal, layers.Dense(n_classes, activation="softmax")(x))
