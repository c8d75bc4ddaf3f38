"""Choosing where ONNX Runtime runs."""

import pytest

from resolvers.fast.runtime import providers
from scorer import InputError

CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"


@pytest.mark.parametrize(
    ("installed", "wanted", "expected"),
    [
        (["AzureExecutionProvider", CPU], "", [(CPU, {})]),
        (["TensorrtExecutionProvider", CUDA, CPU], "", [(CUDA, {}), (CPU, {})]),
        ([CUDA, CPU], "cuda:1", [(CUDA, {"device_id": "1"}), (CPU, {})]),
        ([CUDA, CPU], "cpu", [(CPU, {})]),
    ],
)
def test_a_gpu_is_used_unless_the_user_says_otherwise(monkeypatch, installed, wanted, expected):
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: installed)
    monkeypatch.setenv("HARNESS_DEVICE", wanted)
    assert providers() == expected


def test_a_device_without_a_provider_is_refused(monkeypatch):
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: [CPU])
    monkeypatch.setenv("HARNESS_DEVICE", "cuda")
    with pytest.raises(InputError, match="'cuda', but ONNX Runtime has only cpu"):
        providers()
