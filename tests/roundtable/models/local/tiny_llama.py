"""The files of a one-layer Llama with random weights: it loads at once, and talks nonsense."""

import json

import numpy as np
from gguf.vocab import bytes_to_unicode

CONTEXT = 512
TEMPLATE = "{% for message in messages %}{{ message.content }}{% endfor %}"

_WIDTH = 64
_TOKENS = [*bytes_to_unicode().values(), "ab", "<|im_end|>"]
_SQUARE = ["self_attn.q", "self_attn.k", "self_attn.v", "self_attn.o", "mlp.gate", "mlp.up", "mlp.down"]
_SHAPES = {
    "model.embed_tokens": (len(_TOKENS), _WIDTH),
    "model.norm": (_WIDTH,),
    "model.layers.0.input_layernorm": (_WIDTH,),
    "model.layers.0.post_attention_layernorm": (_WIDTH,),
} | {f"model.layers.0.{name}_proj": (_WIDTH, _WIDTH) for name in _SQUARE}


def tiny_llama(template=TEMPLATE, splitter="ByteLevel", **changes) -> dict[str, bytes]:
    config = {
        "model_type": "llama",
        "vocab_size": len(_TOKENS),
        "hidden_size": _WIDTH,
        "intermediate_size": _WIDTH,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "max_position_embeddings": CONTEXT,
        "rms_norm_eps": 1e-5,
        "eos_token_id": len(_TOKENS) - 1,
    }
    tokenizer = {
        "pre_tokenizer": {"type": splitter},
        "model": {"vocab": {text: number for number, text in enumerate(_TOKENS)}, "merges": [["a", "b"]]},
        "added_tokens": [{"id": len(_TOKENS) - 1, "content": _TOKENS[-1], "special": True}],
    }
    return {
        "config.json": json.dumps(config | changes).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "tokenizer_config.json": json.dumps({"chat_template": template}).encode(),
        "model.safetensors": _weights(),
    }


def _weights() -> bytes:
    random, header, data = np.random.default_rng(0), {}, b""
    for name, shape in _SHAPES.items():
        start = len(data)
        data += random.normal(scale=0.1, size=shape).astype("<f2").tobytes()
        header[f"{name}.weight"] = {"dtype": "F16", "shape": shape, "data_offsets": [start, len(data)]}
    encoded = json.dumps(header).encode()
    return len(encoded).to_bytes(8, "little") + encoded + data
