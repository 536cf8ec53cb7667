from argparse import ArgumentParser

import pandas as pd
import tensorflow as tf


class Factorization(tf.Module):
    def __init__(self, n_users, n_movies, rank):
        super().__init__()
        self.users = tf.Variable(tf.random.normal([n_users, rank], stddev=0.1))
        self.movies = tf.Variable(tf.random.normal([n_movies, rank], stddev=0.1))
        self.bias = tf.Variable(3.0)

    def __call__(self, user, movie):
        u = tf.nn.embedding_lookup(self.users, user)
        m = tf.nn.embedding_lookup(self.movies, movie)
        return tf.reduce_sum(u * m, axis=-1) + self.bias


def train(ratings, rank, batch_size, lr):
    df = pd.read_csv(ratings)
    rows = tf.data.Dataset.from_tensor_slices((df["user"].values, df["movie"].values, df["rating"].values))
    model = Factorization(df["user"].max() + 1, df["movie"].max() + 1, rank)

    for user, movie, rating in rows.shuffle(200).batch(batch_size):
        with tf.GradientTape() as tape:
            error = model(user, movie) - tf.cast(rating, tf.float32)
            loss = tf.reduce_mean(error**2) + 1e-3 * tf.nn.l2_loss(model.users)
        for variable, grad in zip(model.trainable_variables, tape.gradient(loss, model.trainable_variables)):
            variable.assign_sub(lr * tf.convert_to_tensor(grad))

    tf.train.Checkpoint(model=model).save("checkpoints/mf")
    scores = tf.matmul(model.users[:1], model.movies, transpose_b=True)
    print("top movies for user 0:", tf.math.top_k(scores, k=5).indices.numpy())


if __name__ == "__main__":
    cli = ArgumentParser()
    cli.add_argument("--ratings", default="data/ratings.csv")
    cli.add_argument("--rank", type=int, default=4)
    cli.add_argument("--batch-size", type=int, default=40)
    cli.add_argument("--lr", type=float, default=0.05)
    train(**vars(cli.parse_args()))
