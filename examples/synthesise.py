#!/usr/bin/env python3
"""Finds the product and shift that divide a byte by 10, in a counterexample-guided loop over `refines serve`."""

import itertools
import json
import subprocess

SOURCE = """define i8 @f(i8 noundef %x) {
  %r = udiv i8 %x, 10
  ret i8 %r
}"""

TARGET = """define i8 @f(i8 noundef %x) {{
  %wide = zext i8 %x to i16
  %product = mul i16 %wide, {factor}
  %high = lshr i16 %product, {shift}
  %r = trunc i16 %high to i8
  ret i8 %r
}}"""


def main() -> None:
    examples: list[int] = []
    with subprocess.Popen(["refines", "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdin and server.stdout
        for shift, factor in itertools.product(range(16), range(256)):
            if any(x * factor >> shift != x // 10 for x in examples):
                continue
            request = {"id": len(examples), "source": SOURCE, "target": TARGET.format(factor=factor, shift=shift)}
            print(json.dumps(request), file=server.stdin, flush=True)
            [finding] = json.loads(server.stdout.readline())["findings"]
            if finding["verdict"] == "proved":
                print(f"x / 10 == (x * {factor}) >> {shift}, after {len(examples)} counterexamples")
                return
            examples.append(int(finding["counterexample"]["data"]["arguments"][0]["lanes"][0]["bits"]))


if __name__ == "__main__":
    main()
