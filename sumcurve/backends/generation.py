"""Text from a local model: a sequence-to-sequence one, or one that chats."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from sumcurve.backends.local_model import LocalModel
from sumcurve.backends.reply import Reply
from sumcurve.errors import Halt

_WRITES = re.compile(r"(?:CausalLM|LMHeadModel|ConditionalGeneration)$")
_ANSWERS_OTHERWISE = re.compile(r"(?:Classification|QuestionAnswering)$")
_LEAST_CACHE_BYTES = 10**9


class Generator:
    """It never samples. The model's other settings, such as a ban on repeats, hold."""

    def __init__(self, model: LocalModel, beams: int) -> None:
        self.model, self._beams = model, beams
        self.is_seq2seq: bool = model.config.is_encoder_decoder
        for name in model.config.architectures or ():
            if _ANSWERS_OTHERWISE.search(name) or not (self.is_seq2seq or _WRITES.search(name)):
                raise Halt(f"The model '{model.name}' is a {name}, which writes no text.")

    @property
    def task_prefix(self) -> str:
        """Such as T5's "summarize: "."""
        tasks = getattr(self.model.config, "task_specific_params", None) or {}
        return tasks.get("summarization", {}).get("prefix") or ""

    def encode(self, prompt: str) -> list[int]:
        tokenizer = self.model.tokenizer
        with self.model.running():
            if self.is_seq2seq or not tokenizer.chat_template:
                return tokenizer.encode(prompt)
            chat = tokenizer.apply_chat_template(
                [{"role": "user", "content": prompt}],
                add_generation_prompt=True,
                enable_thinking=False,
                tokenize=False,
            )
            return tokenizer.encode(chat, add_special_tokens=False)

    def batch_room(self, tokens: int) -> int:
        """How many texts of this length keep the attention cache to 1 GB, or half the weights."""
        config, network = self.model.config.get_text_config(), self._network
        layers, width = (getattr(config, name, 1) for name in ("num_hidden_layers", "hidden_size"))
        each = 2 * layers * width * network.dtype.itemsize * tokens * self._beams
        return max(1, max(_LEAST_CACHE_BYTES, network.get_memory_footprint() // 2) // each)

    def generate(self, prompts: Sequence[list[int]], limit: int) -> list[Reply]:
        """One batch of encoded prompts, each answered in at most `limit` tokens."""
        network, tokenizer = self._network, self.model.tokenizer
        least = network.generation_config.min_length or 0
        with self.model.running():
            tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
            side = "right" if self.is_seq2seq else "left"
            batch = tokenizer.pad({"input_ids": prompts}, padding_side=side, return_tensors="pt")
            rows = network.generate(
                **batch.to(network.device),
                **({"encoder_outputs": self._read(prompts)} if self.is_seq2seq else {}),
                do_sample=False,
                num_beams=self._beams,
                num_return_sequences=1,
                max_new_tokens=limit,
                # A chat model would count its prompt, padding included, towards this length.
                min_length=least if self.is_seq2seq and least < limit else 0,
                pad_token_id=tokenizer.pad_token_id,
            )
            start = 1 if self.is_seq2seq else batch["input_ids"].shape[1]
            written = rows[:, start:].tolist()
            return [self._reply(*each, limit) for each in zip(prompts, written, strict=True)]

    def _read(self, prompts: Sequence[list[int]]) -> Any:
        """One prompt keeps the encoder busy, so a batch would only add padding and memory."""
        import torch

        encoder, device = self._network.get_encoder(), self._network.device
        outputs = [encoder(input_ids=torch.tensor([each], device=device)) for each in prompts]
        states = [output.last_hidden_state[0] for output in outputs]
        padded = torch.nn.utils.rnn.pad_sequence(states, batch_first=True)
        return type(outputs[0])(last_hidden_state=padded)

    def _reply(self, prompt: list[int], row: list[int], limit: int) -> Reply:
        ends = self._network.generation_config.eos_token_id
        ends = ends if isinstance(ends, list) else [ends]
        # Counted with its end mark, which BART is made to write at the limit.
        length = next((n for n, token in enumerate(row, 1) if token in ends), len(row))
        text = self.model.tokenizer.decode(row[:length], skip_special_tokens=True)
        return Reply.of(text, (len(prompt), length), at_limit=length >= limit)

    @cached_property
    def _network(self) -> Any:
        kind = "AutoModelForSeq2SeqLM" if self.is_seq2seq else "AutoModelForCausalLM"
        return self.model.network(kind)
