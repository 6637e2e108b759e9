"""Text from a local model: a sequence-to-sequence one, or one that chats."""

import re
import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from sumcurve.backends.local_model import LocalModel
from sumcurve.backends.prompts import Messages, contents
from sumcurve.backends.reasoning import reasoning_left_open
from sumcurve.backends.reply import Reply
from sumcurve.errors import Halt

_WRITES = re.compile(r"(?:CausalLM|LMHeadModel|ConditionalGeneration)$")
_ANSWERS_OTHERWISE = re.compile(r"(?:Classification|QuestionAnswering)$")
_LEAST_CACHE_BYTES = 10**9
# The others in a model's `task_specific_params` are a system's own settings: beams and the limit.
_TASK_SETTINGS = ("no_repeat_ngram_size", "repetition_penalty", "length_penalty", "early_stopping")
_LAST_TOKENS = 16


class Generator:
    """It samples only if `sampling` says how. The model's other settings hold."""

    def __init__(self, model: LocalModel, beams: int, sampling: Mapping[str, Any]) -> None:
        self.model, self._beams, self._sampling = model, beams, sampling
        self.is_seq2seq: bool = model.config.is_encoder_decoder
        for name in model.config.architectures or ():
            if _ANSWERS_OTHERWISE.search(name) or not (self.is_seq2seq or _WRITES.search(name)):
                raise Halt(f"The model '{model.name}' is a {name}, which writes no text.")

    @property
    def task_prefix(self) -> str:
        """Such as T5's "summarize: "."""
        return self._task_settings.get("prefix") or ""

    def encode(self, messages: Messages) -> list[int]:
        tokenizer = self.model.tokenizer
        with self.model.running():
            if tokenizer.chat_template and not self.is_seq2seq:
                chat = tokenizer.apply_chat_template(
                    [message | {"content": contents([message])} for message in messages],
                    add_generation_prompt=True,
                    enable_thinking=False,
                    tokenize=False,
                )
                return tokenizer.encode(chat, add_special_tokens=False)
            if len(messages) > 1:
                raise Halt(
                    f"'{self.model.name}' is no chat model, so its prompt must be plain text."
                )
            return tokenizer.encode(contents(messages))

    def batch_room(self, tokens: int) -> int:
        """How many texts of this length keep the attention cache to 1 GB, or half the weights."""
        config, network = self.model.config.get_text_config(), self._network
        layers, width = (getattr(config, name, 1) for name in ("num_hidden_layers", "hidden_size"))
        each = 2 * layers * width * network.dtype.itemsize * tokens * self._beams
        return max(1, max(_LEAST_CACHE_BYTES, network.get_memory_footprint() // 2) // each)

    def generate(self, prompts: Sequence[list[int]], limit: int) -> list[Reply]:
        """One batch of encoded prompts, each answered in at most `limit` tokens."""
        network, tokenizer = self._network, self.model.tokenizer
        task = self._task_settings if self.is_seq2seq else {}
        least = task.get("min_length") or network.generation_config.min_length or 0
        with self.model.running():
            started = time.perf_counter()
            tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
            side = "right" if self.is_seq2seq else "left"
            batch = tokenizer.pad({"input_ids": prompts}, padding_side=side, return_tensors="pt")
            rows = network.generate(
                **batch.to(network.device),
                **({"encoder_outputs": self._read(prompts)} if self.is_seq2seq else {}),
                **{name: task[name] for name in _TASK_SETTINGS if name in task},
                **self._sampling,
                do_sample=bool(self._sampling),
                num_beams=self._beams,
                num_return_sequences=1,
                max_new_tokens=limit,
                # A chat model would count its prompt, padding included, towards this length.
                min_length=least if self.is_seq2seq and least < limit else 0,
                pad_token_id=tokenizer.pad_token_id,
            )
            start = 1 if self.is_seq2seq else batch["input_ids"].shape[1]
            written = rows[:, start:].tolist()
            seconds = (time.perf_counter() - started) / len(prompts)
            pairs = zip(prompts, written, strict=True)
            return [self._reply(prompt, row, limit, seconds) for prompt, row in pairs]

    def _read(self, prompts: Sequence[list[int]]) -> Any:
        """One prompt keeps the encoder busy, so a batch would only add padding and memory."""
        import torch

        encoder, device = self._network.get_encoder(), self._network.device
        outputs = [encoder(input_ids=torch.tensor([each], device=device)) for each in prompts]
        states = [output.last_hidden_state[0] for output in outputs]
        padded = torch.nn.utils.rnn.pad_sequence(states, batch_first=True)
        return type(outputs[0])(last_hidden_state=padded)

    def _reply(self, prompt: list[int], row: list[int], limit: int, seconds: float) -> Reply:
        ends = self._network.generation_config.eos_token_id
        ends = ends if isinstance(ends, list) else [ends]
        # Counted with its end mark, which BART is made to write at the limit.
        length = next((n for n, token in enumerate(row, 1) if token in ends), len(row))
        decode = self.model.tokenizer.decode
        if self.is_seq2seq:
            text = decode(row[:length], skip_special_tokens=True)
        else:
            # Reasoning's marks may be special tokens, and the template may write the first.
            opening = reasoning_left_open(decode(prompt[-_LAST_TOKENS:]))
            text = opening + decode([token for token in row[:length] if token not in ends])
        reason = "length" if length >= limit else "stop"
        return Reply(text, reason, len(prompt), length, seconds, cost=0.0)

    @property
    def _task_settings(self) -> dict[str, Any]:
        tasks = getattr(self.model.config, "task_specific_params", None) or {}
        return tasks.get("summarization", {})

    @cached_property
    def _network(self) -> Any:
        kind = "AutoModelForSeq2SeqLM" if self.is_seq2seq else "AutoModelForCausalLM"
        return self.model.network(kind)
