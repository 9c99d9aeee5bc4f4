import pytest


@pytest.fixture(autouse=True)
def full_precision(monkeypatch):
    """So that tolerances hold on a CPU with bfloat16 too. One test turns that on for itself."""
    monkeypatch.setattr("torch.cpu.get_capabilities", dict)
