"""These run real models, which are downloaded on first use."""

import json
import subprocess
import sys

import pytest

from sumcurve.backends.generation import Generator
from sumcurve.errors import Halt
from sumcurve.systems.writing import CHUNKED, TRUNCATED
from summarizers.errors import InputError
from tests.support import ROOT, TOWNS
from tests.systems.helpers import AT_LIMIT, CHAT, DAYS, T5, assignment, system

transformers = pytest.importorskip("transformers", reason='needs pip install ".[models]"')
TEXTS = [DAYS[:1], DAYS[:9], ["The mayor promised two million pounds for new flood defences."]]


@pytest.fixture
def batches(monkeypatch):
    """The lengths of the prompts in each batch that a model was given."""
    seen, generate = [], Generator.generate

    def watched(self, prompts, limit):
        seen.append(list(map(len, prompts)))
        return generate(self, prompts, limit)

    monkeypatch.setattr(Generator, "generate", watched)
    return seen


@pytest.fixture
def tiny(tmp_path):
    """A folder with a model of random weights, and a context of 64 tokens."""
    sizes = {"d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 1, "num_heads": 2}
    config = transformers.T5Config(**sizes, decoder_start_token_id=0)
    transformers.set_seed(0)
    transformers.T5ForConditionalGeneration(config).save_pretrained(tmp_path / "tiny")
    tokenizer = transformers.AutoTokenizer.from_pretrained(T5, model_max_length=64)
    tokenizer.save_pretrained(tmp_path / "tiny")
    return tmp_path / "tiny"


def test_a_batch_of_t5_gives_what_a_plain_loop_gives(batches):
    results = dict(
        system(f"hf:model={T5}:max_tokens=30").summarize_all(list(map(assignment, TEXTS)))
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(T5)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(T5)
    for number, sentences in enumerate(TEXTS):
        given = tokenizer("summarize: " + " ".join(sentences), return_tensors="pt")
        [row] = model.generate(**given, max_new_tokens=30, no_repeat_ngram_size=3)
        summary = results[number]
        assert summary.text.split() == tokenizer.decode(row, skip_special_tokens=True).split()
        assert summary.tokens == given.input_ids.numel() + len(row) - 1
        assert summary.warnings == ([AT_LIMIT] if len(row) > 30 else [])
    assert len(batches) == 1


def test_a_batch_of_a_team_s_messages_gives_what_a_plain_loop_gives(tmp_path):
    brief = {"role": "system", "content": "You write headlines."}
    (prompt := tmp_path / "p.json").write_text(
        json.dumps([brief, {"role": "user", "content": "{documents}"}])
    )
    made = system(f"hf:model={CHAT}:prompt={prompt}:max_tokens=9")
    given = [assignment(text, words=6) for text in TEXTS[::2]]
    results = dict(made.summarize_all(given))
    chat = transformers.pipeline("text-generation", CHAT, dtype="float32", device="cpu")
    for number, each in enumerate(given):
        messages = [brief, {"role": "user", "content": " ".join(each.source.sentences)}]
        [found] = chat(messages, max_new_tokens=9, do_sample=False)
        assert results[number].answer.split() == found["generated_text"][-1]["content"].split()


def test_a_small_budget_does_not_cut_off_a_model_that_would_finish():
    summary = system(f"hf:model={T5}").summarize(assignment(TEXTS[2], words=3))
    assert summary.outcome == "answered" and len(summary.text.split()) > 8


def test_like_lengths_go_together_once_each_and_results_come_batch_by_batch(tiny, batches):
    given = [assignment(DAYS[:count], words=2) for count in (1, 4, 2, 3, 4)]
    results = system(f"hf:model={tiny}:batch=2:max_tokens=3").summarize_all(given)
    assert [next(results)[0] for _ in range(3)] == [1, 3, 4] and len(batches) == 1
    assert [number for number, _ in results] == [0, 2]
    assert list(map(len, batches)) == [2, 2] and min(batches[0]) > max(batches[1])


def test_long_input_is_truncated_or_read_in_parts(batches):
    long = assignment(DAYS[:40], words=8)
    cut = system(f"hf:model={T5}:context=128:max_tokens=12").summarize(long)
    encode = transformers.AutoTokenizer.from_pretrained(T5).encode
    sizes = [len(encode("summarize: " + " ".join(DAYS[: n + 1]))) for n in range(40)]
    fitting = [size for size in sizes if size <= 128]
    assert batches == [fitting[-1:]] and TRUNCATED in cut.warnings
    assert cut.seen == pytest.approx(len(fitting) / 40, abs=0.01)
    [(_, whole)] = system(f"hf:model={T5}:context=128:max_tokens=12:long=chunks").summarize_all(
        [long]
    )
    assert whole.seen == 1 and CHUNKED in whole.warnings and whole.sentences
    assert list(map(len, batches[1:])) == [5, 1] and max(batches[1]) <= 128


def test_two_systems_load_their_model_once(tiny, monkeypatch):
    loads, load = [], transformers.AutoModelForSeq2SeqLM.from_pretrained
    monkeypatch.setattr(
        transformers.AutoModelForSeq2SeqLM,
        "from_pretrained",
        lambda *names, **options: loads.append(names) or load(*names, **options),
    )
    both = [system(f"hf:model={tiny}:beams={beams}:max_tokens=3") for beams in (1, 2)]
    assert all(made.summarize(assignment(DAYS, words=2)).seen < 0.02 for made in both)
    assert len(loads) == 1


def test_a_changed_folder_is_another_system_and_cannot_finish_a_run(tiny):
    before = system(f"hf:model={tiny}")
    (tiny / "README.md").write_text("Notes decide nothing.")
    assert system(f"hf:model={tiny}:batch=2").identity == before.identity
    weights = tiny / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-1] + b"\1")
    assert system(f"hf:model={tiny}").identity != before.identity
    with pytest.raises(Halt, match="has changed"):
        list(system(f"hf:model={tiny}", before.resolved).summarize_all([assignment(DAYS[:1])]))


def test_a_hub_model_is_pinned_to_its_commit():
    assert len(system(f"hf:model={T5}").resolved["model"]["revision"]) == 40


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"model_type": "bert", "architectures": ["BertForMaskedLM"]}, "writes no text"),
        ({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}, "custom code"),
    ],
)
def test_a_model_that_cannot_serve_halts_and_its_code_is_not_run(tmp_path, config, cause):
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(Halt, match=cause):
        list(system(f"hf:model={tmp_path}").summarize_all([assignment(DAYS[:1])]))
    assert not (tmp_path / "ran").exists()


def test_mistakes_are_named_before_the_start(monkeypatch):
    with pytest.raises(InputError, match="no such folder"):
        system("hf:model=./no/such")
    with pytest.raises(InputError, match="holds no model"):
        system(f"hf:model={TOWNS.parent}")
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r'pip install "\.\[models\]"'):
        system(f"hf:model={T5}")


def test_a_process_ends_cleanly_while_a_model_computes():
    """As after Cancel, which does not wait for a long batch."""
    script = """if True:
        import threading, torch
        from sumcurve.backends.local_model import LocalModel
        layer, started = torch.nn.Linear(300, 300), threading.Event()
        def compute():
            with LocalModel("any", None).running():
                while True:
                    layer(torch.ones(300, 300))
                    started.set()
        threading.Thread(target=compute, daemon=True).start()
        started.wait()
    """
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
