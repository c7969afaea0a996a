"""Reading a PDF back, with other programs than the one that wrote it."""

import json
import subprocess

import pypdf


def pages(path):
    command = ["pdftotext", "-layout", path, "-"]
    text = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def text_of(path):
    return " ".join(pages(path))


def attached(path):
    return json.loads(pypdf.PdfReader(path).attachments["results.json"][0])
