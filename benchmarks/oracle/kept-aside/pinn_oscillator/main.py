import numpy as np
import tensorflow as tf

OMEGA = 2.0
N_POINTS = 40


def make_net(width=10, depth=2):
    net = tf.keras.Sequential([tf.keras.Input((1,))])
    for _ in range(depth):
        net.add(tf.keras.layers.Dense(width, activation="tanh", kernel_initializer="glorot_normal"))
    net.add(tf.keras.layers.Dense(1))
    return net


def physics_loss(net, t):
    with tf.GradientTape() as outer:
        outer.watch(t)
        with tf.GradientTape() as inner:
            inner.watch(t)
            u = net(t)
        du = inner.gradient(u, t)
    ddu = outer.gradient(du, t)
    residual = ddu + OMEGA**2 * u
    start = tf.square(u[0, 0] - 1.0) + tf.square(du[0, 0])
    return tf.reduce_mean(tf.square(residual)) + start


times = tf.constant(np.linspace(0, 3, N_POINTS).reshape(-1, 1), dtype=tf.float32)
net = make_net()
schedule = tf.keras.optimizers.schedules.ExponentialDecay(1e-2, decay_steps=100, decay_rate=0.9)
opt = tf.keras.optimizers.Adam(learning_rate=schedule)

for step in range(3):
    with tf.GradientTape() as tape:
        loss = physics_loss(net, times)
    grads = tape.gradient(loss, net.trainable_weights)
    opt.apply_gradients(zip(grads, net.trainable_weights))
    print(step, loss.numpy())

exact = tf.cos(OMEGA * times)
print("max error", tf.reduce_max(tf.abs(net(times) - exact)).numpy())
