from keras import Input, Model, layers


def text_cnn(hp):
    tokens = Input(shape=(hp["sequence_length"],), dtype="int64")
    embedded = layers.Embedding(hp["max_tokens"], hp["embedding_dim"])(tokens)
    branches = []
    for size in hp["kernel_sizes"]:
        branch = layers.Conv1D(hp["filters"], size, activation="relu")(embedded)
        branches.append(layers.GlobalMaxPooling1D()(branch))
    x = layers.Concatenate()(branches)
    x = layers.Dropout(hp["dropout"])(x)
    return Model(tokens, layers.Dense(hp["num_classes"], activation="softmax")(x))
