import tensorflow as tf

mnist = tf.keras.datasets.mnist
(train_images, train_labels), (test_images, test_labels) = mnist.load_data()
train_images = train_images.reshape((-1, 784)).astype("float32") / 255
test_images = test_images.reshape((-1, 784)).astype("float32") / 255

classifier = tf.keras.Sequential([
    tf.keras.Input(shape=(784,)),
    tf.keras.layers.Dense(16, activation=tf.nn.relu),
    tf.keras.layers.Dense(10, activation=tf.nn.softmax),
])
classifier.compile(optimizer="rmsprop", loss="sparse_categorical_crossentropy")
classifier.fit(train_images, train_labels, epochs=1, batch_size=60)

cross_entropy = tf.keras.losses.CategoricalCrossentropy()


def perturbation(images, labels):
    images = tf.convert_to_tensor(images)
    with tf.GradientTape() as tape:
        tape.watch(images)
        probabilities = classifier(images)
        loss = cross_entropy(tf.one_hot(labels, 10), probabilities)
    return tf.sign(tape.gradient(loss, images))


noise = perturbation(test_images, test_labels)
for epsilon in [0.0, 0.05, 0.2]:
    attacked = tf.clip_by_value(test_images + epsilon * noise, 0.0, 1.0)
    guesses = tf.argmax(classifier(attacked), axis=1)
    correct = tf.equal(guesses, tf.cast(test_labels, tf.int64))
    accuracy = tf.reduce_mean(tf.cast(correct, tf.float32))
    print("epsilon %.2f: accuracy %.3f" % (epsilon, accuracy.numpy()))
