"""The bilinear product xᵀ T y, as matrix multiplications."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, linear, pad

from eventcast.models.training import DEVICE

ROW_STEP = 32  # oneDNN compiles a kernel for every new shape, so row counts are rounded up to this


def fastest_dtype() -> torch.dtype:
    """bfloat16 where the hardware has it. A timed choice could differ between two runs."""
    if DEVICE.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if is_native else torch.float32


def _contract(tensor: Tensor, x: Tensor) -> Tensor:
    """The matrices T x, (n, y, k), from T (y, k, x) and x (n, x). This is nearly all of the work."""
    flat = tensor.flatten(0, 1)
    if x.is_cpu and x.dtype == torch.float32 and torch.backends.mkldnn.is_available():
        # oneDNN's product, as torch.compile calls it. The default, MKL, has half its speed on AMD processors.
        products = torch.ops.mkldnn._linear_pointwise(x, flat, None, "none", [], "")
    else:
        products = linear(x, flat)
    return products.unflatten(1, tensor.shape[:2])


def product_of_runs(tensor: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """As `TensorProduct`, without a gradient. A run of equal rows of x shares one T x."""
    is_new = torch.ones(len(x), dtype=torch.bool, device=x.device)
    is_new[1:] = (x[1:] != x[:-1]).any(1)
    distinct = x[is_new]
    matrix_rows = _contract(tensor, pad(distinct, (0, 0, 0, -len(distinct) % ROW_STEP))).flatten(0, 1)
    # yᵀ M is a weighted sum of M's rows, which `embedding_bag` takes without copying M for each y.
    size = y.shape[2]
    rows = ((is_new.cumsum(0) - 1)[:, None, None] * size + torch.arange(size, device=x.device)).expand_as(y)
    sums = embedding_bag(rows.flatten(0, 1), matrix_rows, mode="sum", per_sample_weights=y.flatten(0, 1))
    return sums.unflatten(0, y.shape[:2])


class TensorProduct(torch.autograd.Function):
    """xᵀ T y, (n, m, k), for the m vectors y (n, m, y) that share each x (n, x), in the precision of x.

    The backward pass skips rows whose gradient is zero.
    """

    @staticmethod
    def forward(context: Any, tensor: Tensor, x: Tensor, y: Tensor) -> Tensor:
        tensor, y = tensor.to(x.dtype), y.to(x.dtype)
        matrices = _contract(tensor, x)
        _, _, needs_y = context.needs_input_grad
        context.save_for_backward(tensor, x, y, matrices if needs_y else None)
        return y @ matrices

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        tensor, x, y, matrices = context.saved_tensors
        _, needs_x, needs_y = context.needs_input_grad
        is_idle = (gradient == 0).flatten(1).all(1)
        busy = len(x) - int(is_idle.sum()) // ROW_STEP * ROW_STEP
        rows = is_idle.argsort(stable=True)[:busy]
        of_matrices = (y[rows].mT @ gradient[rows]).flatten(1)  # (busy, y * k)
        return (
            (of_matrices.T @ x[rows]).view_as(tensor),
            torch.zeros_like(x).index_copy(0, rows, of_matrices @ tensor.flatten(0, 1)) if needs_x else None,
            gradient @ matrices.mT if needs_y else None,
        )
