"""Finding a pretrained transformer: in a folder, in the cache or on the Hugging Face hub."""

import os
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ml.errors import HubUnreachableError, ModelError


def fetch(name: str, layers: int | None = None) -> tuple[Any, Tokenizer]:
    """The hub is asked only for what is not on this machine. `layers` keeps the lowest ones."""
    try:
        return _read(_folder_of(name), layers, local_files_only=True)
    except Exception as error:  # transformers and its hub client raise many kinds
        if Path(name).is_absolute() and not Path(name).is_dir():
            raise ModelError(f"There is no folder {name} to take the encoder from.") from error
        if Path(name).exists():
            raise ModelError(
                f"The folder {name} holds no usable encoder ({_first_line(error)}). Name a folder "
                "with config.json, the weights and the tokenizer."
            ) from error
    # For weights in a .bin file, transformers would also ask a further host to convert them.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    try:
        return _read(name, layers, local_files_only=False)
    except OSError as error:
        raise HubUnreachableError(
            f"The encoder {name} could not be downloaded from huggingface.co "
            f"({_first_line(error)}). Check its name and connect this machine once, or copy the "
            "encoder here and name its folder."
        ) from error
    except Exception as error:
        raise ModelError(f"{name} is no usable encoder ({_first_line(error)}).") from error


def read_saved(folder: Path) -> tuple[Any, Tokenizer]:
    quieten()
    transformer = AutoModel.from_pretrained(
        folder, local_files_only=True, use_safetensors=True, trust_remote_code=False
    )
    return transformer, Tokenizer.from_file(str(folder / "tokenizer.json"))


def _folder_of(name: str) -> str:
    """Where the encoder is on this machine.

    Given a name, transformers and its hub client make requests even with `local_files_only`.
    Given a folder, they have nothing to ask about.
    """
    if Path(name).exists():
        return name
    if not isinstance(config := try_to_load_from_cache(name, "config.json"), str):
        raise FileNotFoundError(name)
    return str(Path(config).parent)


def _read(name: str, layers: int | None, *, local_files_only: bool) -> tuple[Any, Tokenizer]:
    quieten()
    source: dict[str, Any] = {"local_files_only": local_files_only, "trust_remote_code": False}
    config = AutoConfig.from_pretrained(name, **source)
    if config.is_encoder_decoder:
        raise ValueError("it has a decoder too")
    if layers:
        config.num_hidden_layers = min(layers, config.num_hidden_layers)
    if hasattr(config, "attention_probs_dropout_prob"):
        config.attention_probs_dropout_prob = 0.0  # it rules out the CPU's fused attention
    tokenizer: Any = AutoTokenizer.from_pretrained(name, **source)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("the tokenizer's files are missing")
    transformer = AutoModel.from_pretrained(name, config=config, dtype=torch.float32, **source)
    return transformer, tokenizer.backend_tokenizer


def quieten() -> None:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]


def _first_line(error: Exception) -> str:
    return str(error).strip().split("\n")[0].rstrip(".") or type(error).__name__
