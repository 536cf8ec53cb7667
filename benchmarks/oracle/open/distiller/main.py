import keras
import numpy as np
from keras import layers, ops


class Distiller(keras.Model):
    def __init__(self, student, teacher):
        super().__init__()
        self.student = student
        self.teacher = teacher

    def compile(self, optimizer, metrics, alpha=0.1, temperature=3):
        super().compile(optimizer=optimizer, metrics=metrics)
        self.hard_loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        self.soft_loss = keras.losses.KLDivergence()
        self.alpha = alpha
        self.temperature = temperature

    def compute_loss(self, x=None, y=None, y_pred=None, sample_weight=None, training=True):
        teacher_pred = self.teacher(x, training=False)
        soft_targets = ops.softmax(teacher_pred / self.temperature, axis=1)
        soft_pred = ops.softmax(y_pred / self.temperature, axis=1)
        return self.alpha * self.hard_loss(y, y_pred) + (1 - self.alpha) * self.soft_loss(soft_targets, soft_pred)

    def call(self, x):
        return self.student(x)


def mlp(width, name):
    return keras.Sequential([keras.Input((16,)), layers.Dense(width, "relu"), layers.Dense(5)], name=name)


x_train = np.random.normal(size=(64, 16)).astype("float32")
y_train = np.random.randint(0, 5, size=(64,))

teacher = mlp(32, "teacher")
teacher.trainable = False
distiller = Distiller(student=mlp(4, "student"), teacher=teacher)
distiller.compile(optimizer=keras.optimizers.SGD(), metrics=[keras.metrics.SparseCategoricalAccuracy()], alpha=0.2)
distiller.fit(x_train, y_train, epochs=1)
