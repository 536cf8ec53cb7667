import numpy as np
import tensorflow as tf
from tensorflow import keras

n_cells = 5
n_actions = 2
gamma = 0.95

state_in = keras.Input(shape=(n_cells,))
common = keras.layers.Dense(12, activation="relu")(state_in)
policy_out = keras.layers.Dense(n_actions, activation="softmax")(common)
value_out = keras.layers.Dense(1)(common)
agent = keras.Model(state_in, [policy_out, value_out])
optimizer = keras.optimizers.Adam(learning_rate=0.01, clipnorm=1.0)


def play(steps=6):
    cell, states, actions, rewards = 0, [], [], []
    for _ in range(steps):
        state = np.eye(n_cells, dtype="float32")[cell]
        probs, _ = agent(np.expand_dims(state, axis=0))
        action = int(tf.random.categorical(tf.math.log(probs), 1)[0, 0])
        cell = min(max(cell + 2 * action - 1, 0), n_cells - 1)
        states.append(state)
        actions.append(action)
        rewards.append(1.0 if cell == n_cells - 1 else -0.1)
    return np.stack(states), actions, rewards


for episode in range(2):
    states, actions, rewards = play()
    returns = [sum(r * gamma**k for k, r in enumerate(rewards[t:])) for t in range(len(rewards))]
    with tf.GradientTape() as tape:
        probs, values = agent(states)
        advantage = tf.constant(returns, dtype=tf.float32) - tf.squeeze(values, axis=1)
        chosen = tf.reduce_sum(probs * tf.one_hot(actions, n_actions), axis=1)
        actor_loss = -tf.reduce_mean(tf.math.log(chosen) * tf.stop_gradient(advantage))
        loss = actor_loss + 0.5 * tf.reduce_mean(tf.square(advantage))
    grads = tape.gradient(loss, agent.trainable_variables)
    optimizer.apply_gradients(zip(grads, agent.trainable_variables))
    print("episode", episode, "reward", sum(rewards))
