"""A Sentence Transformers model on ONNX Runtime, on one thread of its own.

It follows the model's own configuration files, so its vectors are those that the
sentence-transformers package makes.
"""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from agentteam.search.vectors import Vector

EXPORTS = ("onnx/model.onnx", "model.onnx")
WEIGHTS = "model.safetensors"
MAX_TOKENS = 512
"""Unless the model's configuration says otherwise."""

Layer = Callable[[Vector], Vector]
_POOLINGS: dict[str, Layer] = {
    "mean": lambda tokens: tokens.mean(axis=0),
    "max": lambda tokens: tokens.max(axis=0),
    "cls": lambda tokens: tokens[0],
    "lasttoken": lambda tokens: tokens[-1],
}
_ACTIVATIONS: dict[str, Layer] = {"Tanh": np.tanh, "Identity": lambda vector: vector}


class LocalModel:
    def __init__(self, name: str, onnx_file: str | None) -> None:
        self._name, self._onnx_file = name, onnx_file
        self._thread = ThreadPoolExecutor(1, "embedding")

    async def open(self) -> None:
        self._pipeline = await asyncio.wrap_future(
            self._thread.submit(_Pipeline, _Files(self._name), self._onnx_file)
        )

    async def encode(self, texts: list[str], *, are_queries: bool) -> list[Vector]:
        """One text at a time: nothing is padded, and a search waits for one message at most."""
        return [
            await asyncio.wrap_future(self._thread.submit(self._pipeline.run, text, are_queries))
            for text in texts
        ]


class _Files:
    """A model's folder, or its repository on the Hugging Face Hub."""

    def __init__(self, name: str) -> None:
        self._folder = Path(name).expanduser()
        self._repository = name if "/" in name else f"sentence-transformers/{name}"
        self._is_local = self._folder.is_dir() or name.startswith(("/", ".", "~"))

    def fetch(self, *patterns: str) -> None:
        if not self._is_local:
            from huggingface_hub import snapshot_download
            from huggingface_hub.utils import disable_progress_bars, logging

            disable_progress_bars()
            logging.set_verbosity_error()  # It warns of each file that a model does not have.
            self._folder = Path(snapshot_download(self._repository, allow_patterns=list(patterns)))

    def find(self, name: str) -> Path | None:
        self.fetch(name, name + "_data")  # A large ONNX graph has its weights in a second file.
        return path if (path := self._folder / name).is_file() else None

    def path(self, name: str) -> str:
        if path := self.find(name):
            return str(path)
        raise ValueError(f"there is no {name} in {self._folder}")

    def config(self, name: str) -> Any:
        path = self._folder / name
        return json.loads(path.read_bytes()) if path.is_file() else {}


class _Pipeline:
    def __init__(self, files: _Files, onnx_file: str | None) -> None:
        from tokenizers import Tokenizer, Truncation

        files.fetch("*.json")
        tokenizer = Tokenizer.from_file(files.path("tokenizer.json"))
        options = files.config("sentence_bert_config.json")
        longest = files.config("tokenizer_config.json").get("model_max_length", MAX_TOKENS)
        tokenizer.truncation = Truncation(options.get("max_seq_length") or min(longest, MAX_TOKENS))
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        self._lowers = bool(options.get("do_lower_case"))
        self._query_prompt, self._document_prompt = _prompts(files)
        self._layers = _layers(files)
        self._transformer = _transformer(files, onnx_file)

    def run(self, text: str, is_query: bool) -> Vector:
        text = (self._query_prompt if is_query else self._document_prompt) + text
        found = self._transformer(
            self._tokenizer.encode(text.lower() if self._lowers else text).ids
        )
        for layer in self._layers:
            found = layer(found)
        return found


def _prompts(files: _Files) -> tuple[str, str]:
    """What goes before a query, and before a message."""
    config = files.config("config_sentence_transformers.json")
    prompts = config.get("prompts") or {}
    default = prompts.get(config.get("default_prompt_name"), "")
    documents = [prompts[name] for name in ("document", "passage", "corpus") if name in prompts]
    return prompts.get("query", default), [*documents, default][0]


def _layers(files: _Files) -> list[Layer]:
    """What turns the vectors of a text's tokens into one."""
    layers: list[Layer] = []
    for module in files.config("modules.json"):
        kind, config = (
            module["type"].split(".")[-1],
            files.config(f"./{module['path']}/config.json"),
        )
        if kind == "Pooling":
            layers.append(_pooling(config))
        elif kind == "Dense":
            from safetensors.numpy import load_file

            weights = load_file(files.path(f"{module['path']}/{WEIGHTS}"))
            activation = config["activation_function"].split(".")[-1]
            if activation not in _ACTIVATIONS:
                raise ValueError(f"its activation {activation} is not supported")
            layers += [partial(_dense, weights), _ACTIVATIONS[activation]]
        elif kind not in ("Transformer", "Normalize"):
            raise ValueError(f"its module {kind} is not supported")
    return layers or [_POOLINGS["mean"]]


def _pooling(config: dict[str, Any]) -> Layer:
    chosen = [key for key, on in config.items() if key.startswith("pooling_mode_") and on]
    mode = config.get("pooling_mode") or "+".join(key.split("_")[2] for key in chosen)
    if str(mode) not in _POOLINGS or not config.get("include_prompt", True):
        raise ValueError(f"its way of pooling is not supported: {config}")
    return _POOLINGS[mode]


def _dense(weights: dict[str, Vector], vector: Vector) -> Vector:
    return weights["linear.weight"] @ vector + weights.get("linear.bias", 0)


def _transformer(files: _Files, onnx_file: str | None) -> Callable[[list[int]], Vector]:
    """From the ids of a text's tokens to their vectors."""
    import onnxruntime

    from agentteam.search import model_bert

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # The other cores are for requests.
    options.log_severity_level = 3
    start = partial(
        onnxruntime.InferenceSession, sess_options=options, providers=["CPUExecutionProvider"]
    )
    if onnx_file:
        return partial(_run_export, start(files.path(onnx_file)))
    config = files.config("config.json")
    if model_bert.can_build(config) and (path := files.find(WEIGHTS)):
        weights = model_bert.Weights(path)
        session = start(model_bert.build(config, weights))
        return lambda ids: session.run(None, {"words": weights.look_up(ids)})[0][0]
    for export in filter(None, map(files.find, EXPORTS)):
        return partial(_run_export, start(str(export)))
    raise ValueError(
        f"it has no {EXPORTS[0]}, and is not a BERT or RoBERTa model with a {WEIGHTS}; "
        "export it to ONNX, or serve it and set AGENTTEAM_EMBEDDING_URL"
    )


def _run_export(session: Any, ids: list[int]) -> Any:
    row = np.array([ids], np.int64)
    inputs = {
        "input_ids": row,
        "attention_mask": np.ones_like(row),
        "token_type_ids": np.zeros_like(row),
        "position_ids": np.arange(len(ids), dtype=np.int64)[None],
    }
    return session.run(None, {put.name: inputs[put.name] for put in session.get_inputs()})[0][0]
