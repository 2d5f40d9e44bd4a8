"""Converts a checkpoint of the Llama or SmolLM3 architecture, with a byte-level tokenizer, to a GGUF."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

Tensor = NDArray[np.float32]

_FLOATS = {"F16": "<f2", "F32": "<f4"}

DESCRIPTION_FILES = (
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
)

# llama.cpp does not read a tokenizer's rules for splitting text: it knows them by name.
_SPLITTERS = {
    ("llama", "Digits", "ByteLevel"): "smollm",
    ("llama", "ByteLevel"): "gpt-2",
    ("smollm3", "Split", "ByteLevel"): "smaug-bpe",
}
_ARCHITECTURES = ("llama", "smollm3")  # Both have Llama's tensors.
_TRAINING_TAGS = re.compile(r"\{%-?\s*(?:end)?generation\s*-?%\}")  # Transformers' own, which llama.cpp refuses.
_Q4, _Q8 = gguf.GGMLQuantizationType.Q4_0, gguf.GGMLQuantizationType.Q8_0
_FOUR_BITS_FROM_BYTES = 5 * 10**9  # A CPU writes as fast as it reads the weights, and a larger model bears the loss.
_Q8_BLOCK = gguf.GGML_QUANT_SIZES[_Q8][0]


def _read_tensors(path: Path) -> Iterator[tuple[str, Tensor]]:
    with path.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        if header_size > path.stat().st_size:
            raise ValueError(f"{path.name} is not a safetensors file")
        header = json.loads(file.read(header_size))
        header.pop("__metadata__", None)
        for name, entry in header.items():
            start, end = entry["data_offsets"]
            file.seek(8 + header_size + start)
            yield name, _as_floats(file.read(end - start), entry["dtype"]).reshape(entry["shape"])


def _as_floats(data: bytes, kind: str) -> Tensor:
    if kind == "BF16":  # The upper half of a float32.
        return (np.frombuffer(data, "<u2").astype(np.uint32) << 16).view(np.float32)
    if kind not in _FLOATS:
        raise ValueError(f"weights of type {kind} are not supported")
    return np.frombuffer(data, _FLOATS[kind]).astype(np.float32)


class Unconvertible(Exception):
    """The message says why, as a clause."""


class Checkpoint:
    """Made from the description files alone, and only if they describe a model that can be converted."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        with _bad_data_explained():
            self._config = json.loads(files["config.json"].read_bytes())
            _check_architecture(self._config)
            self._tokenizer = json.loads(files["tokenizer.json"].read_bytes())
            self._splitter = _splitter_of(self._config["model_type"], self._tokenizer)
            self._template = _TRAINING_TAGS.sub("", _chat_template(files))
            sampling = files.get("generation_config.json")
            self._sampling = json.loads(sampling.read_bytes()) if sampling else {}
            self._heads: int = self._config["num_attention_heads"]
            self._kv_heads: int = self._config.get("num_key_value_heads", self._heads)

    def write_gguf(self, target: Path, name: str, shards: Sequence[Path]) -> None:
        is_large = sum(shard.stat().st_size for shard in shards) > _FOUR_BITS_FROM_BYTES
        with _bad_data_explained(), closing(gguf.GGUFWriter(target, self._config["model_type"])) as writer:
            writer.add_name(name)
            writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0 if is_large else gguf.LlamaFileType.MOSTLY_Q8_0)
            if temperature := self._sampling.get("temperature"):
                writer.add_sampling_temp(temperature)
            if top_p := self._sampling.get("top_p"):
                writer.add_sampling_top_p(top_p)
            self._add_dimensions(writer)
            self._add_tokenizer(writer)
            self._add_tensors(writer, shards, _Q4 if is_large else _Q8)
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_tensors_to_file()

    def _add_dimensions(self, writer: gguf.GGUFWriter) -> None:
        config = self._config
        head_size = config.get("head_dim") or config["hidden_size"] // self._heads
        writer.add_vocab_size(config["vocab_size"])
        writer.add_context_length(config["max_position_embeddings"])
        writer.add_embedding_length(config["hidden_size"])
        writer.add_feed_forward_length(config["intermediate_size"])
        writer.add_block_count(config["num_hidden_layers"])
        writer.add_head_count(self._heads)
        writer.add_head_count_kv(self._kv_heads)
        writer.add_key_length(head_size)
        writer.add_value_length(head_size)
        writer.add_rope_dimension_count(head_size)
        writer.add_rope_freq_base(_rope_of(config)["rope_theta"])
        writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    def _add_tokenizer(self, writer: gguf.GGUFWriter) -> None:
        tokens, kinds = zip(*_vocabulary(self._tokenizer, self._config["vocab_size"]), strict=True)
        merges = self._tokenizer["model"]["merges"]
        end = self._config["eos_token_id"]
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre(self._splitter)
        writer.add_token_list(tokens)
        writer.add_token_types(kinds)
        writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
        writer.add_eos_token_id(end[-1] if isinstance(end, list) else end)
        if (start := self._config.get("bos_token_id")) is not None:
            writer.add_bos_token_id(start)
        writer.add_add_bos_token(False)  # The template writes it, where the model wants one.
        writer.add_chat_template(self._template)

    def _add_tensors(self, writer: gguf.GGUFWriter, shards: Sequence[Path], usual: gguf.GGMLQuantizationType) -> None:
        names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, self._config["num_hidden_layers"])
        for name, tensor in (entry for shard in shards for entry in _read_tensors(shard)):
            gguf_name = names.get_name(name, try_suffixes=(".weight", ".bias"))
            if gguf_name is None:
                raise Unconvertible(f"the tensor {name} is not one of Llama's")
            if heads := {"q_proj": self._heads, "k_proj": self._kv_heads}.get(name.split(".")[-2]):
                tensor = _interleave_rotary_pairs(tensor, heads)
            if tensor.ndim == 2 and tensor.shape[1] % _Q8_BLOCK == 0:
                kind = usual if gguf_name.startswith("blk.") else _Q8  # The vocabulary suffers most from four bits.
                writer.add_tensor(gguf_name, gguf.quantize(tensor, kind), raw_dtype=kind)
            else:
                writer.add_tensor(gguf_name, tensor)


@contextmanager
def _bad_data_explained() -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise Unconvertible(f"it lacks {error}") from error
    except (ValueError, TypeError) as error:
        raise Unconvertible(f"its files cannot be read ({error})") from error


def _check_architecture(config: dict[str, Any]) -> None:
    if config["model_type"] not in _ARCHITECTURES:
        raise Unconvertible(f"its architecture is {config['model_type']}, and only llama and smollm3 are supported")
    if config.get("rope_scaling") or _rope_of(config).get("rope_type", "default") != "default":
        raise Unconvertible("scaled rotary positions are not supported")


def _rope_of(config: dict[str, Any]) -> dict[str, Any]:
    return config.get("rope_parameters") or {"rope_theta": config.get("rope_theta", 10_000)}


def _splitter_of(architecture: str, tokenizer: dict[str, Any]) -> str:
    splitter = tokenizer.get("pre_tokenizer") or {"type": None}
    steps = (architecture, *(step["type"] for step in splitter.get("pretokenizers", [splitter])))
    if steps not in _SPLITTERS:
        raise Unconvertible("only byte-level tokenizers like SmolLM2's are supported")
    return _SPLITTERS[steps]


def _chat_template(files: Mapping[str, Path]) -> str:
    if "chat_template.jinja" in files:
        return files["chat_template.jinja"].read_text(encoding="utf-8")
    template = json.loads(files["tokenizer_config.json"].read_bytes()).get("chat_template")
    if not isinstance(template, str):
        raise Unconvertible("it has no chat template, so it is not an instruction-tuned model")
    return template


def _vocabulary(tokenizer: dict[str, Any], size: int) -> list[tuple[str, gguf.TokenType]]:
    known = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for token in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        known[token["id"]] = (token["content"], kind)
    return [known.get(number, (f"[PAD{number}]", gguf.TokenType.UNUSED)) for number in range(size)]


def _interleave_rotary_pairs(tensor: Tensor, heads: int) -> Tensor:
    """Transformers rotates a head's first half against its second; llama.cpp rotates neighbours."""
    halves = tensor.reshape(heads, 2, -1, *tensor.shape[1:])
    return np.swapaxes(halves, 1, 2).reshape(tensor.shape)
