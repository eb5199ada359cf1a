"""The peer of `training.py` and `decoding.py`: our models' shapes, in PyTorch's `transformers`.

ELECTRA's classes are BERT's, with embeddings that may differ in width from the layers, as ours may.
The peer is set up as a careful user would: fused attention and AdamW, batches of like lengths,
examples tokenised beforehand, and an output layer over just the tokens that training terms use
wherever ours is. It freezes the layers that ours does. It writes terms in full, since it has no
grammar to fill anything in.
"""

import dataclasses
import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
import transformers

from drsparse.errors import DrsparseError
from drsparse.formats.term import written_tokens
from drsparse.logic.wellformed import term_fault
from drsparse.models.layers import StackConfig
from drsparse.parsers.parser import Parse
from drsparse.parsers.seq2seq.codec import CodecConfig
from drsparse.parsers.seq2seq.model import Seq2Seq
from drsparse.tasks.codecs import learn_codec
from drsparse.tasks.initialisers import PretrainedEncoder
from drsparse.tasks.mlm import MlmTask
from drsparse.tasks.seq2seq import Seq2SeqTask, features_within
from drsparse.training.task import PreparedTask
from drsparse.training.trainer import Trainer

_IGNORED = -100  # The label that PyTorch's loss skips.
_POOL = 50  # How many batches' examples are sorted by length together.
_STRIDE = 19  # Through a pool's batches, so that any few in a row have short and long ones alike.
_DECODING_ROWS = 16
_POSITIONS = 1024

Example = Mapping[str, np.ndarray]


def _config(stack: StackConfig, vocabulary: int, width: int, **more: Any) -> Any:
    return transformers.ElectraConfig(
        vocab_size=vocabulary,
        embedding_size=width,
        hidden_size=stack.width,
        num_hidden_layers=stack.layers,
        num_attention_heads=stack.heads,
        intermediate_size=stack.mlp_width,
        hidden_act=stack.activation,
        hidden_dropout_prob=stack.dropout,
        attention_probs_dropout_prob=stack.attention_dropout,
        attn_implementation="sdpa",
        **more,
    )


def _module_prefix(path: str) -> str:
    """Returns how the names of the peer's parameters start, for one of our encoder's modules."""
    _, is_layer, number = path.partition("encoder/layers_")
    return f"encoder.encoder.layer.{number}." if is_layer else "encoder.embeddings."


class Peer:
    """Trains a PyTorch model on a trainer's examples, with its optimiser's settings.

    Args:
        bfloat16: Whether to compute in it, by autocast.
    """

    model: Any
    examples: list[Example]

    def __init__(self, trainer: Trainer, bfloat16: bool, device: str = "cpu") -> None:
        torch.manual_seed(trainer.seed)
        self.trainer, self._device = trainer, device
        self._precision = torch.autocast(device, torch.bfloat16, enabled=bfloat16)

    def loss(self, batch: Mapping[str, torch.Tensor]) -> torch.Tensor:
        raise NotImplementedError

    def train(self, steps: int, rows: int, compiled: bool = False) -> Iterator[int]:
        """Takes a step for each item, which is how many examples it learned from."""
        settings, model = self.trainer.optimizer, self.model.to(self._device).train()
        groups: dict[float, list[Any]] = {}
        frozen = tuple(map(_module_prefix, self.trainer.frozen))
        for name, weights in model.named_parameters():
            if weights.requires_grad_(not name.startswith(frozen)).requires_grad:
                scale = settings.rate_scales.get(name.split(".")[0], 1)
                groups.setdefault(scale, []).append(weights)
        optimizer = torch.optim.AdamW(
            [{"params": weights, "scale": scale} for scale, weights in groups.items()],
            betas=(settings.beta1, settings.beta2),
            eps=settings.epsilon,
            weight_decay=settings.weight_decay,
            fused=True,
        )
        rates = np.asarray(settings.rate(np.arange(1, steps + 1), steps)).tolist()
        loss = torch.compile(self.loss, dynamic=True) if compiled else self.loss
        for rate, examples in zip(rates, self._bucketed(rows), strict=False):
            for group in optimizer.param_groups:
                group["lr"] = rate * group["scale"]
            with self._precision:
                value = loss(self._collate(examples))
            value.backward()
            if settings.clip_norm:
                torch.nn.utils.clip_grad_norm_(model.parameters(), settings.clip_norm)
            optimizer.step()
            optimizer.zero_grad()
            yield len(examples)

    def wait(self) -> None:
        if self._device == "cuda":
            torch.cuda.synchronize()

    def _bucketed(self, rows: int) -> Iterator[Sequence[Example]]:
        rng = random.Random(0)
        epochs = (rng.sample(self.examples, len(self.examples)) for _ in itertools.count())
        endless = itertools.chain.from_iterable(epochs)
        while True:
            pool = sorted(itertools.islice(endless, _POOL * rows), key=lambda e: len(e["labels"]))
            yield from (pool[i * _STRIDE % _POOL * rows :][:rows] for i in range(_POOL))

    def _collate(self, examples: Sequence[Example]) -> dict[str, torch.Tensor]:
        batch = {}
        for name in examples[0]:
            length = -(-max(len(example[name]) for example in examples) // 8) * 8
            rows = np.full((len(examples), length), _IGNORED * name.endswith("labels"))
            for row, example in zip(rows, examples, strict=True):
                row[: len(example[name])] = example[name]
            batch[name] = torch.from_numpy(rows).to(self._device, non_blocking=True)
        return batch


class Seq2SeqPeer(Peer):
    def __init__(
        self, trainer: Trainer, prepared: PreparedTask, bfloat16: bool, device: str = "cpu"
    ) -> None:
        super().__init__(trainer, bfloat16, device)
        task = trainer.task
        assert isinstance(task, Seq2SeqTask)
        plain = CodecConfig(False, False, False, task.codec.split_softmax)
        self._task, self._ours, network = task, prepared.value.model, task.network
        self._plain = Seq2Seq(network, learn_codec(task.corpus, task.vocabulary, plain))
        self.examples = list(self._examples())
        size, outputs = self._plain.codec.size, len(self._plain.classes)
        shared, width = size == outputs, network.embedding_width
        encoder = transformers.ElectraModel(_config(network.encoder, size, width))
        decoder = transformers.ElectraForCausalLM(
            _config(
                network.decoder,
                outputs,
                width if shared else network.decoder.width,
                is_decoder=True,
                add_cross_attention=True,
                max_position_embeddings=_POSITIONS,
            )
        )
        if shared:
            encoder.set_input_embeddings(decoder.get_input_embeddings())
        for start in task.starts:
            assert isinstance(start, PretrainedEncoder)
            weights = transformers.BertModel.from_pretrained(start.model).state_dict()
            assert not encoder.load_state_dict(weights, strict=False).missing_keys
        self.model = transformers.EncoderDecoderModel(encoder=encoder, decoder=decoder)

    def _examples(self) -> Iterator[Example]:
        """Yields the very examples that our model trains on, whatever their length is here."""
        task = self._task
        for record in task.corpus.split("train", ("id", "text", "term")):
            text, term = record["text"], written_tokens(record["term"])
            if features_within(self._ours, text, term, task.lengths):
                limits = {**task.lengths, "targets": _POSITIONS}
                if features := features_within(self._plain, text, term, limits):
                    yield {
                        "input_ids": features["encoder_input_tokens"],
                        "decoder_input_ids": features["decoder_input_tokens"],
                        "labels": features["decoder_target_tokens"],
                    }

    def loss(self, batch: Mapping[str, torch.Tensor]) -> torch.Tensor:
        logits = self.model(
            input_ids=batch["input_ids"],
            attention_mask=batch["input_ids"] > 0,
            decoder_input_ids=batch["decoder_input_ids"],
            use_cache=False,
        ).logits
        return torch.nn.functional.cross_entropy(
            logits.flatten(0, 1),
            batch["labels"].flatten(),
            label_smoothing=self._task.label_smoothing,
        )

    def length(self, text: str, tokens: Sequence[str]) -> int:
        """Returns how many steps it takes to write a term. One of too many variables is guessed."""
        codec = self._plain.codec
        return len(
            codec.encode(tokens, codec.source(text)).ids if codec.can_write(tokens) else tokens
        )

    def parse(self, texts: Sequence[str], beams: int, lengths: Sequence[int] = ()) -> list[Parse]:
        """With `lengths`, each batch runs for exactly as many steps as the longest of its own."""
        sources = list(map(self._plain.codec.source, texts))
        order = sorted(range(len(texts)), key=lambda index: len(sources[index].ids))
        parses = {}
        for start in range(0, len(order), _DECODING_ROWS):
            group = order[start:][:_DECODING_ROWS]
            inputs = self._collate([{"ids": np.array(sources[index].ids)} for index in group])
            steps = min(max(lengths[i] for i in group), _POSITIONS - 1) if lengths else None
            for index, classes in zip(
                group, self._search(inputs["ids"], beams, steps), strict=True
            ):
                parses[index] = self._read(texts[index], classes)
        return [parses[index] for index in range(len(texts))]

    def _search(self, inputs: torch.Tensor, beams: int, steps: int | None) -> np.ndarray:
        with torch.inference_mode(), self._precision:
            written = self.model.eval().generate(
                input_ids=inputs,
                attention_mask=inputs > 0,
                num_beams=beams,
                early_stopping=beams > 1,
                # So that one beam that never ends does not hold up its batch for long.
                max_new_tokens=steps or min(16 * inputs.shape[1], _POSITIONS - 1),
                min_new_tokens=steps,
                decoder_start_token_id=0,
                pad_token_id=0,
                eos_token_id=self._plain.classes.end,
            )
        return written[:, 1:].cpu().numpy()

    def _read(self, text: str, classes: np.ndarray) -> Parse:
        codec = self._plain.codec
        try:
            term = codec.decode(self._plain.classes.to_ids(classes), codec.source(text))
        except DrsparseError as error:
            return Parse(text, fault=error.cause)
        return dataclasses.replace(Parse(text, term), fault=term_fault(term))


class MlmPeer(Peer):
    """BERT, which like ours scores only the masked places. Its masks are drawn once."""

    def __init__(
        self, trainer: Trainer, prepared: PreparedTask, bfloat16: bool, device: str = "cpu"
    ) -> None:
        super().__init__(trainer, bfloat16, device)
        task = trainer.task
        assert isinstance(task, MlmTask)
        rng = np.random.default_rng(0)
        masked = (task.features(prepared.value, record, rng) for record in task.records("train"))
        self.examples = [
            {"labels": e["encoder_tokens"], "places": e["masked_places"]}
            | {"masked_labels": e["masked_tokens"]}
            for e in filter(None, masked)
        ]
        config = _config(task.network, prepared.value.bert.vocabulary, task.network.width)
        self.model = transformers.ElectraForMaskedLM(config)

    def loss(self, batch: Mapping[str, torch.Tensor]) -> torch.Tensor:
        tokens, model = batch["labels"], self.model
        states = model.electra(tokens.clamp(min=0), attention_mask=tokens > 0).last_hidden_state
        states = torch.take_along_dim(states, batch["places"][..., None], dim=1)
        logits = model.generator_lm_head(model.generator_predictions(states))
        return torch.nn.functional.cross_entropy(
            logits.flatten(0, 1), batch["masked_labels"].flatten()
        )
