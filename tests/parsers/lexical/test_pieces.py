import numpy as np
import tokenizers

from drsparse.parsers.lexical.pieces import Pieces


def test_a_byte_level_tokeniser_splits_a_word_as_it_would_within_a_sentence():
    tokenizer = tokenizers.ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(["dog the dog"] * 5, special_tokens=["<s>", "</s>"])
    tokenizer.post_processor = tokenizers.processors.RobertaProcessing(
        ("</s>", 1), ("<s>", 0), add_prefix_space=False
    )
    vectors = np.ones((tokenizer.get_vocab_size(), 4))
    pieces = Pieces.from_vectors(tokenizer.to_str().encode(), vectors)
    assert pieces.split("dog") == [tokenizer.token_to_id("Ġdog")]
