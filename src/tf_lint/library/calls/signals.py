"""Calls that read sounds, cut them into frames and take their spectra."""

from dataclasses import replace

from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.layouts import inserted
from tf_lint.library.calls.windows import count_windows
from tf_lint.library.registry import Array, array_names, models
from tf_lint.library.shapes import Shape, axes_in
from tf_lint.library.sizes import Size, as_int, compute
from tf_lint.library.tensor import ANY, Data, Tensor


def _framed(op: Arguments, signal: Shape, width: Size) -> Tensor:
    """Returns the frames along the last axis, each of which has become `width` numbers."""
    length, step, is_padded = as_int(op.plain("frame_length")), as_int(op.plain("frame_step")), op.flag("pad_end")
    reach = {True: 1, False: length, None: None}[is_padded]
    frames = compute(count_windows, signal.at(-1), reach, step or None)
    return Tensor(inserted(signal.with_last(frames), -1, width))


@models("tensorflow.signal.frame")
def frames(op: Arguments, x: Array) -> Tensor:
    return _framed(op, x.shape, as_int(op.plain("frame_length"))) if op.plain("axis") == -1 else ANY


@models("tensorflow.signal.stft")
def spectrogram(op: Arguments, x: Array) -> Tensor:
    stated, length = op.plain("fft_length"), as_int(op.plain("frame_length"))
    # Unless it is told, it takes the next power of two.
    points = compute(lambda n: 1 << (n - 1).bit_length(), length) if stated is None else as_int(stated)
    if x.dtype and x.is_tensor and not x.dtype.is_float:
        raise x.dtype.refused_in(x.shape)
    dtype = {"float32": "complex64", "float64": "complex128"}.get(x.dtype.name) if x.dtype else None
    return replace(_framed(op, x.shape, _real_half(points)), dtype=op.gives(dtype))


@models("tensorflow.signal.linear_to_mel_weight_matrix")
def mel_matrix(op: Arguments) -> Tensor:
    return Tensor(Shape((op.size("num_spectrogram_bins"), op.size("num_mel_bins"))), dtype=op.dtype(5, "float32"))


@models("tensorflow.audio.decode_wav")
def decode_wav(op: Arguments) -> Data:
    sizes = (as_int(op.plain(name)) or -1 for name in ("desired_samples", "desired_channels"))
    sound = Tensor(Shape(tuple(size if size > 0 else None for size in sizes)), dtype=op.gives("float32"))
    return sound, Tensor(Shape(()))


@models(*array_names("fft.fft fft.ifft fft.rfft fft.fftshift", ""))
def transformed(op: Arguments, x: Array) -> Tensor:
    if op.kind == "fftshift":
        return Tensor(x.shape)
    if not (axes := axes_in(x.shape, op.option(2, "axis", default=-1))):
        return ANY
    stated = op.option(1, "n")
    points = x.shape.at(axes[0]) if stated is None else as_int(stated)
    return Tensor(x.shape.with_size(axes[0], _real_half(points) if op.kind == "rfft" else points))


@models("tensorflow.signal.rfft")
def real_spectrum(op: Arguments, x: Array) -> Tensor:
    points = x.shape.at(-1) if op.plain("fft_length") is None else op.stated_shape(1, "fft_length").at(0)
    return Tensor(x.shape.with_last(_real_half(points)))


def _real_half(points: Size) -> Size:
    return compute(lambda n: n // 2 + 1, as_int(points))
