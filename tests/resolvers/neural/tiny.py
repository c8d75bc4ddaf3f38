"""Tiny encoders with random weights, made on the spot."""

import string

SPECIAL = {"unk_token": "<unk>", "pad_token": "<pad>", "cls_token": "<s>", "sep_token": "</s>"}
WIDTH, LAYERS = 16, 2


def tiny_encoder(folder, kind="bert", special=SPECIAL, words=(), seed=0, **settings):
    """Save an encoder whose pieces are `words` and single characters, and return its folder."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

    letters = string.ascii_letters + string.digits + string.punctuation
    pieces = [*special.values(), *letters, *(f"##{letter}" for letter in letters), *words]
    ids = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    splitter = Tokenizer(models.WordPiece(ids, unk_token="<unk>"))
    splitter.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    PreTrainedTokenizerFast(tokenizer_object=splitter, **special).save_pretrained(folder)
    sizes = {"hidden_size": WIDTH, "num_hidden_layers": LAYERS, "num_attention_heads": 2}
    sizes |= {"d_ff": 32, "d_kv": 8} if kind == "t5" else {"intermediate_size": 32}
    torch.manual_seed(seed)
    config = AutoConfig.for_model(kind, **sizes | {"vocab_size": len(ids)} | settings)
    AutoModel.from_config(config).save_pretrained(folder)
    return folder
