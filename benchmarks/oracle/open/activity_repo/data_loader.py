import numpy as np
from sklearn.model_selection import train_test_split


def load_activity(path, test_size):
    archive = np.load(path)
    x, y = archive["x"], archive["y"]
    x = (x - x.mean(axis=(0, 1))) / x.std(axis=(0, 1))
    return train_test_split(x, y, test_size=test_size, random_state=1)
