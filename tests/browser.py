"""Headless Chromium, kept off the network."""

import io
import os
import shutil

import numpy as np
from PIL import Image
from selenium import webdriver

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--enable-unsafe-swiftshader",  # WebGL without a graphics card.
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--window-size=1200,1000",
]
INSTALLED = bool(shutil.which("chromium") and shutil.which("chromedriver"))


def open_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS + ["--no-sandbox"] * as_root:
        options.add_argument(flag)
    # With the driver's path, Selenium looks for nothing to download.
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def pixels(element):
    return np.asarray(Image.open(io.BytesIO(element.screenshot_as_png)).convert("RGB"))
