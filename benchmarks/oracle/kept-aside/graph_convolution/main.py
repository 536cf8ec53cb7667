import numpy as np
import tensorflow as tf

num_nodes, num_features, num_classes = 30, 12, 4

rng = np.random.default_rng(7)
edges = (rng.random((num_nodes, num_nodes)) < 0.1).astype(np.float32)
adjacency = np.maximum(edges, edges.T) + np.eye(num_nodes, dtype=np.float32)
adjacency = tf.constant(adjacency / adjacency.sum(axis=1, keepdims=True))
features = tf.random.normal((num_nodes, num_features))
labels = rng.integers(0, num_classes, num_nodes)
train_mask = np.arange(num_nodes) < 20


class GCN(tf.keras.Model):
    def __init__(self, hidden, classes, rate=0.5):
        super().__init__()
        self.first = tf.keras.layers.Dense(hidden, use_bias=False)
        self.second = tf.keras.layers.Dense(classes, use_bias=False)
        self.dropout = tf.keras.layers.Dropout(rate)

    def call(self, inputs, training=False):
        x, a = inputs
        x = tf.nn.relu(a @ self.first(x))
        x = self.dropout(x, training=training)
        return a @ self.second(x)


gcn = GCN(8, num_classes)
optimizer = tf.keras.optimizers.Adam(learning_rate=0.01, weight_decay=5e-4)

for epoch in range(3):
    with tf.GradientTape() as tape:
        logits = gcn([features, adjacency], training=True)
        per_node = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)
        loss = tf.reduce_mean(tf.boolean_mask(per_node, train_mask))
    optimizer.apply_gradients(zip(tape.gradient(loss, gcn.trainable_variables), gcn.trainable_variables))

predicted = gcn([features, adjacency]).numpy().argmax(axis=1)
print("held-out accuracy", (predicted == labels)[~train_mask].mean())
