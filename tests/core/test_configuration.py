"""Settings files as people save them, and the schema against the readers."""

import copy
import json
import random
import re
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

ROOT = Path(__file__).resolve().parents[2]
KINDS = "campaign", "simulation", "training", "evaluation", "site"

CLEAN = """\
title: Café
data:
  alloys:
    simulation:
      grid: {size: [16, 12]}
      initial:
        noise: 0.001
      time:
        end: 1000
        save_every: 100
    sweep:
      model.chi.AB: [3.25, 3.5]
models:
  leap:
    data: alloys
    network: {kind: leap, potential: false}
"""
TIMES = "        end: 1000\n        save_every: 100\n"

SAME = {
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16, big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "latin-1 comment": "# Sizes in µm\n".encode("latin-1") + CLEAN.encode(),
    "no last line end": CLEAN.rstrip(),
    "trailing blanks": CLEAN.replace("\n", " \t\n"),
    "tab after a colon": CLEAN.replace("end: ", "end:\t"),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "document markers": f"%YAML 1.2\n---\n{CLEAN}...\n---\n",
    "exponents": CLEAN.replace("0.001", "1e-3").replace("1000", "1E3").replace("[16,", "[1.6e+1,"),
    "quoted numbers": CLEAN.replace("1000", "'1000'").replace("0.001", '"+.001"'),
    "no for false": CLEAN.replace("false", "No"),
    "merge": "x-times: &times {end: 1000, save_every: 7}\n" + CLEAN.replace("end: 1000", "<<: *times"),
    "json": json.dumps(yaml.safe_load(CLEAN), indent="\t"),
}

REFUSED = {
    "tabs": (CLEAN.replace(TIMES, TIMES.replace("        ", "\t")), ":9: not valid YAML: indent with spaces"),
    "repeated key": (CLEAN.replace(TIMES, TIMES + "        end: 2000\n"), ":11: the key 'end' is given twice"),
    "repeated section": (CLEAN + "data: {}\n", ":17: the key 'data' is given twice"),
    "decimal comma": (CLEAN.replace("0.001", "0,001"), ":7: data.alloys.simulation.initial.noise: expected a number"),
    "unit": (CLEAN.replace("1000", "1000 s"), ":9: data.alloys.simulation.time.end: expected a number"),
    "colon in text": (CLEAN.replace("Café", "Part 2: alloys"), ":1: not valid YAML: illegal map value (check"),
    "open quote": (CLEAN.replace("data: alloys", 'label: "Leap\n    data: alloys'), ":15: not valid YAML"),
    "latin-1 text": (CLEAN.encode("latin-1"), ":1: this text is not UTF-8"),
    "stray comma": (json.dumps(yaml.safe_load(CLEAN)) + ",\n", ":1: not valid YAML"),
    "undefined anchor": (CLEAN.replace("end: 1000", "<<: *times"), ":9: not valid YAML: the referenced anchor"),
    "lost indentation": (CLEAN.replace("    sweep:\n      ", "    sweep:\n    "), ":12: data.alloys.model.chi.AB: unk"),
}


def save(path, contents):
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return path


@pytest.mark.parametrize("name", SAME)
def test_a_variant_plans_the_clean_files_tasks(phasecast, tmp_path, name):
    clean = phasecast("plan", save(tmp_path / "clean.yaml", CLEAN), "--list").stdout
    assert len(clean.splitlines()) == 6
    assert phasecast("plan", save(tmp_path / "variant.yaml", SAME[name]), "--list").stdout == clean


@pytest.mark.parametrize("name", REFUSED)
def test_an_ambiguous_variant_names_its_line_and_cause(phasecast, tmp_path, name):
    contents, message = REFUSED[name]
    assert "variant.yaml" + message in phasecast("plan", save(tmp_path / "variant.yaml", contents), code=2).stderr


def test_queued_jobs_read_a_utf_16_campaign_as_submit_did(phasecast, tmp_path):
    phasecast("submit", save(tmp_path / "wide.yaml", SAME["utf-16"]), "--out", tmp_path / "out", "--dry-run")
    [stored] = (tmp_path / "out/slurm").glob("*/*campaign*.json")
    assert json.loads(stored.read_text())["texts"][""] == CLEAN


def test_paths_start_from_their_file_or_from_home(phasecast, tmp_path, monkeypatch):
    (tmp_path / "study/physics").mkdir(parents=True)
    save(tmp_path / "study/physics/alloy.yaml", "grid: {size: [16, 12]}")
    monkeypatch.setenv("HOME", str(tmp_path))
    plans = {
        phasecast("plan", save(tmp_path / "study/a.yaml", f"data: {{a: {{simulation: {value}}}}}"), "--list").stdout
        for value in ("{grid: {size: [16, 12]}}", "physics/alloy.yaml", "~/study/physics/alloy.yaml")
    }
    assert len(plans) == 1


class Yaml12(yaml.SafeLoader):
    """Editors read YAML 1.2, in which 1e-3 is a number."""


Yaml12.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"^[0-9.]+e[-+]?[0-9]+$"), list("0123456789"))


def load(path):
    return yaml.load(path.read_text(), Yaml12)


@pytest.fixture(scope="module")
def schemas(phasecast):
    found = {kind: json.loads(phasecast("schema", kind).stdout) for kind in KINDS}
    for schema in found.values():
        Draft7Validator.check_schema(schema)
    return {kind: Draft7Validator(schema) for kind, schema in found.items()}


def test_every_shipped_file_fits_its_schema(schemas):
    for path in (ROOT / "configs").rglob("*.yaml"):
        schemas["campaign" if "data" in load(path) else "simulation"].validate(load(path))
    for path in (ROOT / "slurm/sites").glob("*.yaml"):
        schemas["site"].validate(load(path))


def places(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, (dict, list)):
            yield from places(value)


def test_the_reader_refuses_whatever_the_schema_does(phasecast, schemas, tmp_path):
    original = json.loads(json.dumps(load(ROOT / "tests/campaign/every_study.yaml")))
    chance, refused = random.Random(1), 0
    for _ in range(60):
        changed = copy.deepcopy(original)
        parent, key = chance.choice(list(places(changed)))
        parent[key] = chance.choice([-1, 0.5, 1e12, "word", [], [[1]], {"word": 1}])
        if not schemas["campaign"].is_valid(changed):
            phasecast("plan", save(tmp_path / "changed.yaml", json.dumps(changed)), code=2)
            refused += 1
    assert refused > 30


def keys_of(schema):
    for parent, key in places(schema):
        if key == "properties":
            yield from (name for name in parent[key] if "." not in name)


def test_the_manual_has_every_key(schemas):
    manual = "\n".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", manual))))
    assert {key for validator in schemas.values() for key in keys_of(validator.schema)} - quoted == set()


def test_init_names_its_schema_and_replaces_nothing(phasecast, tmp_path):
    campaign = tmp_path / "new folder/study.yaml"
    phasecast("init", campaign)
    schema = campaign.with_name(re.match(r"# yaml-language-server: \$schema=(.+)", campaign.read_text())[1])
    Draft7Validator(json.loads(schema.read_text())).validate(load(campaign))
    save(campaign, "mine")
    assert "exists" in phasecast("init", campaign, code=2).stderr
    assert campaign.read_text() == "mine"
