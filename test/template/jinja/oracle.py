"""Renders a JSON list of cases with Jinja2, set up as Salt sets it up, and prints a JSON list of results."""
import itertools
import json
import pprint
import re
import shlex
import sys
import warnings
from datetime import datetime

import jinja2
import jinja2.sandbox
import yaml

warnings.simplefilter("ignore")


def to_yaml(value, flow_style=True):
    text = yaml.dump(value, Dumper=yaml.CSafeDumper, default_flow_style=flow_style, allow_unicode=True)
    return text.strip().removesuffix("\n...")


def to_json(value, indent=None, **options):
    text = json.dumps(value, indent=indent, **options)
    return re.sub("[<>&']", lambda match: "\\u%04x" % ord(match[0]), text)


def quoted(style):
    return lambda value: yaml.dump(str(value), default_style=style, width=sys.maxsize).strip()


FILTERS = {
    "yaml": to_yaml,
    "yaml_dquote": quoted('"'),
    "json": lambda value, sort_keys=True, indent=None: json.dumps(
        value, sort_keys=sort_keys, indent=indent, ensure_ascii=False
    ),
    "tojson": to_json,
    "load_json": json.loads,
    "quote": shlex.quote,
    "regex_escape": re.escape,
    "regex_replace": lambda text, pattern, replacement: re.sub(pattern, replacement, text),
    "strftime": lambda seconds, form: datetime.fromtimestamp(seconds).strftime(form),
    "python": pprint.pformat,
    "zip": zip,
    **{
        name: getattr(itertools, name)
        for name in "combinations combinations_with_replacement compress permutations product zip_longest".split()
    },
}


def render(case):
    options = case.get("options", {})
    environment = jinja2.sandbox.SandboxedEnvironment(
        loader=jinja2.DictLoader(case.get("files", {})),
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
        trim_blocks=options.get("trimBlocks", False),
        lstrip_blocks=options.get("lstripBlocks", False),
        keep_trailing_newline=options.get("keepTrailingNewline", False),
        # Folding constants would raise for branches that never run.
        optimized=False,
    )
    environment.filters.update(FILTERS)
    environment.globals["later"] = lambda value: value
    try:
        return {"text": environment.from_string(case["source"]).render(case.get("variables", {}))}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


json.dump([render(case) for case in json.load(sys.stdin)], sys.stdout)
