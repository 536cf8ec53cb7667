import argparse

import tensorflow as tf

from data_loader import load_activity
from networks import se_net

ap = argparse.ArgumentParser()
ap.add_argument("-d", "--dataset", default="data/signals.npz")
ap.add_argument("-w", "--window", type=int, default=64)
ap.add_argument("-c", "--classes", type=int, default=6)
ap.add_argument("-f", "--filters", type=int, default=8)
ap.add_argument("-o", "--optimizer", default="sgd", choices=["sgd", "adam"])
args = vars(ap.parse_args())

trainX, testX, trainY, testY = load_activity(args["dataset"], test_size=0.2)

print("[INFO] training network...")
model = se_net((args["window"], 3), args["classes"], args["filters"])
model.compile(optimizer=args["optimizer"], loss="sparse_categorical_crossentropy")
H = model.fit(trainX, trainY, batch_size=24, epochs=1)

preds = model.predict(testX).argmax(axis=1)
print(tf.math.confusion_matrix(testY, preds, num_classes=args["classes"]))
