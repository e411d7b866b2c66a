"""Builds the ONNX graph of a BERT or RoBERTa encoder from its weights.

Most embedding models are one of these, and a folder that sentence-transformers has saved holds
no ONNX export. The graph takes one text, so it needs no attention mask.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

OPSET = 20
IR_VERSION = 9
MAX_BYTES = 2**31
"""Of a protocol buffer."""
_VOCABULARY = "embeddings.word_embeddings.weight"
_ROBERTAS = ("roberta", "xlm-roberta")


def can_build(config: dict[str, Any]) -> bool:
    return (
        config.get("model_type") in ("bert", *_ROBERTAS)
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and 4 * _parameters(config) < MAX_BYTES
    )


def _parameters(config: dict[str, Any]) -> int:
    width = config["hidden_size"]
    layer = 4 * width + 2 * config["intermediate_size"]
    return int(width * (config["max_position_embeddings"] + config["num_hidden_layers"] * layer))


class Weights:
    """A safetensors file, mapped into memory."""

    def __init__(self, path: Path) -> None:
        self._tensors: Any = safe_open(path, "numpy")
        names = self._tensors.keys()
        [vocabulary] = [name for name in names if name.endswith(_VOCABULARY)]
        self._prefix = vocabulary.removesuffix(_VOCABULARY)

    def get(self, name: str) -> Any:
        return self._tensors.get_tensor(self._prefix + name).astype(np.float32)

    def look_up(self, ids: list[int]) -> Any:
        """The graph's input. The vocabulary is most of a multilingual model, and is mostly never
        read, so it stays in the file."""
        vocabulary = self._tensors.get_slice(self._prefix + _VOCABULARY)
        return np.concatenate([vocabulary[n : n + 1] for n in ids], dtype=np.float32)[None]


def build(config: dict[str, Any], weights: Weights) -> bytes:
    """Its input `words` and its output have the shape (1, tokens, width)."""
    graph, shape = _Graph(config, weights), [1, "tokens", config["hidden_size"]]
    hidden = graph.embeddings("words")
    for number in range(config["num_hidden_layers"]):
        hidden = graph.layer(hidden, f"encoder.layer.{number}")
    graph.model.graph.input.append(helper.make_tensor_value_info("words", TensorProto.FLOAT, shape))
    graph.model.graph.output.append(helper.make_tensor_value_info(hidden, TensorProto.FLOAT, shape))
    return bytes(graph.model.SerializeToString())


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, config: dict[str, Any], weights: Weights) -> None:
        self._config, self._weight = config, weights.get
        self.model = helper.make_model(
            helper.make_graph([], "encoder", [], []),
            opset_imports=[helper.make_opsetid("", OPSET)],
            ir_version=IR_VERSION,
        )

    def embeddings(self, words: str) -> str:
        config = self._config
        first = config["pad_token_id"] + 1 if config["model_type"] in _ROBERTAS else 0
        positions = self._weight("embeddings.position_embeddings.weight")[first:]
        positions += self._weight("embeddings.token_type_embeddings.weight")[0]
        count = self._op("Shape", words, start=1, end=2)
        placed = self._op("Slice", self._constant(positions), self._constant([0]), count)
        return self._add_and_norm(words, placed, "embeddings")

    def layer(self, hidden: str, name: str) -> str:
        attended = self._linear(self._attention(hidden, name), f"{name}.attention.output.dense")
        hidden = self._add_and_norm(attended, hidden, f"{name}.attention.output")
        widened = self._op("Gelu", self._linear(hidden, f"{name}.intermediate.dense"))
        narrowed = self._linear(widened, f"{name}.output.dense")
        return self._add_and_norm(narrowed, hidden, f"{name}.output")

    def _attention(self, hidden: str, name: str) -> str:
        width, heads = self._config["hidden_size"], self._config["num_attention_heads"]

        def by_head(part: str, order: list[int]) -> str:
            projected = self._linear(hidden, f"{name}.attention.self.{part}")
            split = self._op("Reshape", projected, self._constant([1, -1, heads, width // heads]))
            return self._op("Transpose", split, perm=order)

        scores = self._op("MatMul", by_head("query", [0, 2, 1, 3]), by_head("key", [0, 2, 3, 1]))
        scaled = self._op("Mul", scores, self._constant(np.float32((width // heads) ** -0.5)))
        mixed = self._op("MatMul", self._op("Softmax", scaled), by_head("value", [0, 2, 1, 3]))
        by_token = self._op("Transpose", mixed, perm=[0, 2, 1, 3])
        return self._op("Reshape", by_token, self._constant([1, -1, width]))

    def _linear(self, given: str, name: str) -> str:
        product = self._op("MatMul", given, self._constant(self._weight(f"{name}.weight").T))
        return self._op("Add", product, self._constant(self._weight(f"{name}.bias")))

    def _add_and_norm(self, one: str, other: str, name: str) -> str:
        return self._op(
            "LayerNormalization",
            self._op("Add", one, other),
            self._constant(self._weight(f"{name}.LayerNorm.weight")),
            self._constant(self._weight(f"{name}.LayerNorm.bias")),
            epsilon=self._config["layer_norm_eps"],
        )

    def _constant(self, value: ArrayLike) -> str:
        name = f"constant{len(self.model.graph.initializer)}"
        self.model.graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def _op(self, kind: str, *inputs: str, **attributes: object) -> str:
        name = f"value{len(self.model.graph.node)}"
        self.model.graph.node.append(helper.make_node(kind, inputs, [name], **attributes))
        return name
