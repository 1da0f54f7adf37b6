"""Makes and reads images of an ESP32's NVS partition.

`make` uses Espressif's generator. `read` uses idftool's parser, since Espressif's own is not on PyPI.
"""

import argparse
import io
import json
import sys
from collections import Counter
from pathlib import Path

from esp_idf_nvs_partition_gen import nvs_partition_gen as generator
from idftool.nvs.common import ENTRY_WRITTEN, MAX_ENTRIES, PAGE_SIZE, NvsError
from idftool.nvs.parser import parse

SIZE = 0x4000
# NVS keeps one page erased, to compact the others into.
USABLE_SIZE = SIZE - PAGE_SIZE
CROWDED_FREE_ENTRIES = 8

Namespaces = dict[str, list[tuple[str, str, str]]]


def factory_settings(ota_url: str | None) -> Namespaces:
    wifi = [("ssid", "string", "Example Home"), ("password", "string", "correct horse battery")]
    if ota_url is not None:
        wifi.append(("ota_url", "string", ota_url))
    return {
        "wifi": wifi,
        "board": [("uuid", "string", "3f2b8c1e-7a54-4d09-9e6b-5c1d2a7f8e40")],
        "servo": [("zero_pos_1", "i32", "460"), ("zero_pos_2", "i32", "620"), ("trim", "i16", "-12")],
        "phy": [("cal_data", "hex2bin", bytes(i * 7 % 256 for i in range(400)).hex())],
    }


def generate(namespaces: Namespaces) -> bytes:
    image = io.BytesIO()
    with generator.nvs_open(image, USABLE_SIZE, generator.Page.VERSION2) as nvs:
        for namespace, entries in namespaces.items():
            generator.write_entry(nvs, namespace, "namespace", "", "")
            for key, encoding, value in entries:
                generator.write_entry(nvs, key, "data", encoding, value)
    return image.getvalue()


def make(ota_url: str | None, crowded: bool) -> bytes:
    settings = factory_settings(ota_url)
    if crowded:
        settings["filler"] = []
        used = sum(page.entry_states.count(ENTRY_WRITTEN) for page in parse(generate(settings)).pages)
        free = USABLE_SIZE // PAGE_SIZE * MAX_ENTRIES - used
        settings["filler"] = [(f"n{i}", "u32", str(i)) for i in range(free - CROWDED_FREE_ENTRIES)]
    return generate(settings)


def read(data: bytes) -> dict[str, dict[str, int | str]]:
    image = parse(data, strict=True)
    # The parser lets the newest of two live copies win.
    live = Counter((entry.ns_index, entry.key, entry.chunk_index) for page in image.pages for entry in page.entries)
    for (namespace, key, _), count in live.items():
        if count > 1:
            raise NvsError(f"{key} is live {count} times in namespace {image.namespaces.get(namespace, namespace)}")
    values = {namespace: {} for namespace in image.namespaces.values()}
    for entry in image.entries:
        values[entry.namespace][entry.key] = entry.value.hex() if isinstance(entry.value, bytes) else entry.value
    return values


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    maker = commands.add_parser("make", help="write an image like a factory robot's")
    maker.add_argument("image", type=Path)
    maker.add_argument("--ota-url")
    maker.add_argument("--crowded", action="store_true", help=f"leave only {CROWDED_FREE_ENTRIES} entries free")
    reader = commands.add_parser("read", help="print the live entries as JSON, blobs in hex; fail on any damage")
    reader.add_argument("image", type=Path)
    arguments = parser.parse_args()

    if arguments.command == "make":
        arguments.image.write_bytes(make(arguments.ota_url, arguments.crowded))
        return
    try:
        print(json.dumps(read(arguments.image.read_bytes())))
    except NvsError as error:
        sys.exit(f"{arguments.image}: {error}")


if __name__ == "__main__":
    main()
