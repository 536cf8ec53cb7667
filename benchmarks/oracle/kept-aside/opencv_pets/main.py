import os
import random

import cv2
import numpy as np
from tensorflow.keras.layers import Activation, Conv2D, Dense, Flatten, MaxPooling2D
from tensorflow.keras.models import Sequential, load_model

PET_DIR = "data/pets"
ANIMALS = ["cat", "dog"]
IMG_SIZE = 20


def read_gray(path):
    img = cv2.imread(path, cv2.IMREAD_GRAYSCALE)
    return cv2.resize(img, (IMG_SIZE, IMG_SIZE)) / 255.0


samples = []
for animal in ANIMALS:
    folder = os.path.join(PET_DIR, animal)
    for name in sorted(os.listdir(folder)):
        samples.append((read_gray(os.path.join(folder, name)), ANIMALS.index(animal)))
random.shuffle(samples)

X = np.array([img for img, _ in samples]).reshape(-1, IMG_SIZE, IMG_SIZE, 1)
y = np.array([label for _, label in samples])

model = Sequential()
model.add(Conv2D(4, (3, 3), input_shape=X.shape[1:]))
model.add(Activation("relu"))
model.add(MaxPooling2D(pool_size=(2, 2)))
model.add(Flatten())
model.add(Dense(1))
model.add(Activation("sigmoid"))
model.compile(loss="binary_crossentropy", optimizer="adam", metrics=["accuracy"])
model.fit(X, y, batch_size=10, epochs=1)
model.save("pets.h5")

loaded = load_model("pets.h5", compile=False)
photo = read_gray("data/sample.jpg").reshape(1, IMG_SIZE, IMG_SIZE, 1)
print(ANIMALS[int(loaded.predict(photo)[0][0] > 0.5)])
