import keras
import numpy as np
from keras.layers import Conv3D, Dense, Flatten, GlobalMaxPooling1D, MaxPooling3D, TimeDistributed

FRAMES, HEIGHT, WIDTH = 6, 12, 16
ACTIONS = ["wave", "clap", "jump", "sit"]

clips = np.random.randint(0, 256, size=(24, FRAMES, HEIGHT, WIDTH, 3)).astype("float32") / 255.0
actions = np.random.randint(len(ACTIONS), size=24)


def get_model():
    model = keras.Sequential(name="action_net")
    model.add(keras.layers.InputLayer(shape=(FRAMES, HEIGHT, WIDTH, 3)))
    model.add(Conv3D(4, kernel_size=(3, 3, 3), activation="relu"))
    model.add(MaxPooling3D(pool_size=(1, 2, 2)))
    model.add(TimeDistributed(Flatten()))
    model.add(GlobalMaxPooling1D())
    model.add(Dense(len(ACTIONS), activation="softmax"))
    return model


model = get_model()
model.compile(
    optimizer="sgd",
    loss=keras.losses.SparseCategoricalCrossentropy(),
    metrics=[keras.metrics.SparseTopKCategoricalAccuracy(k=2)],
)
model.fit(clips, actions, batch_size=8, epochs=1)
model.save_weights("actions.weights.h5")

deployed = get_model()
deployed.load_weights("actions.weights.h5")
scores = deployed.predict(np.expand_dims(clips[0], axis=0))[0]
for index in np.argsort(scores)[::-1]:
    print(f"{ACTIONS[index]}: {scores[index]:.1%}")
